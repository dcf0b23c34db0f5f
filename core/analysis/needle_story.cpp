#include "analysis/needle_story.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace lamella {
namespace {

constexpr std::array keyColours{"gold", "silver", "black", "white", "grey"};
constexpr std::array roomNames{"attic", "cellar", "library", "kitchen", "office", "barn", "shed", "tower"};
constexpr std::array roomPaints{"red", "blue", "green", "brown", "pink", "purple", "yellow"};

constexpr std::array fillerAnimals{"ant",  "bear",  "bee", "bird", "cat",  "cow",   "dog",
                                   "duck", "fish",  "fox", "frog", "goat", "hen",   "horse",
                                   "lion", "mouse", "owl", "pig",  "wolf", "tiger", "zebra"};
constexpr std::array fillerVerbs{"sleeps", "waits", "sits", "rests", "plays", "sings", "hides", "stands"};
constexpr std::array fillerRelations{"by", "near", "on", "behind", "beside"};
constexpr std::array fillerPlaces{"hill",  "lake", "river", "road",  "tree", "wall",
                                  "stone", "boat", "table", "chair", "van",  "train"};

/// The standard library's distributions differ between platforms.
template <std::size_t Count>
const char* drawnFrom(const std::array<const char*, Count>& words, std::mt19937_64& random) {
    return words[random() % Count];
}

template <std::size_t Count>
std::array<const char*, Count> shuffledWords(std::array<const char*, Count> words, std::mt19937_64& random) {
    for (std::size_t left = Count; left > 1; --left) {
        std::swap(words[left - 1], words[random() % left]);
    }
    return words;
}

} // namespace

bool NeedleStory::isAnsweredBy(std::string_view reply) const {
    std::string word;
    for (const char character : std::string(reply.substr(0, reply.find_first_of(".\n"))) + ' ') {
        if (const auto byte = static_cast<unsigned char>(character); std::isalpha(byte) != 0) {
            word += static_cast<char>(std::tolower(byte));
        } else if (word == answer || std::ranges::find(wrongAnswers, word) != wrongAnswers.end()) {
            return word == answer;
        } else {
            word.clear();
        }
    }
    return false;
}

NeedleStory needleStory(std::uint32_t facts, std::uint32_t trial, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const std::string colour = shuffledWords(keyColours, random)[trial % keyColours.size()];
    const auto rooms = shuffledWords(roomNames, random);
    const auto paints = shuffledWords(roomPaints, random);
    const std::string room = rooms[trial % rooms.size()];
    NeedleStory story{.facts = {fmt::format("The {} key opens the {}.", colour, room)}};
    if (facts == 1) {
        story.question = fmt::format("What does the {} key open?", colour);
        story.lead = fmt::format("The {} key opens the", colour);
        story.answer = room;
        story.wrongAnswers.assign(rooms.begin(), rooms.end());
        std::erase(story.wrongAnswers, room);
        return story;
    }
    story.question = fmt::format("What colour is the room that the {} key opens?", colour);
    story.lead = "That room is painted";
    const std::size_t rightPlace = (random() % needleRooms + trial) % needleRooms;
    for (std::size_t place = 0; place < needleRooms; ++place) {
        const std::size_t word = trial + (place + needleRooms - rightPlace) % needleRooms;
        const std::string paint = paints[word % paints.size()];
        const std::string sentence = fmt::format("The {} is painted {}.", rooms[word % rooms.size()], paint);
        story.rooms += (place == 0 ? "" : " ") + sentence;
        if (place == rightPlace) {
            story.facts.push_back(sentence);
            story.answer = paint;
        } else {
            story.wrongAnswers.push_back(paint);
        }
    }
    return story;
}

std::string fillerSentence(std::mt19937_64& random) {
    // A braced list is evaluated in order, which a call's arguments are not.
    const std::array words{drawnFrom(fillerAnimals, random), drawnFrom(fillerVerbs, random),
                           drawnFrom(fillerRelations, random), drawnFrom(fillerPlaces, random)};
    return fmt::format("The {} {} {} the {}.", words[0], words[1], words[2], words[3]);
}

} // namespace lamella
