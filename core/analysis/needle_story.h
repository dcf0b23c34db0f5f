#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// The words of a needle test. They are plain enough for the smallest model, and the filler has none of a
// story's nouns.
namespace lamella {

/// With two facts, how many rooms are given a colour. A guess among them is right once in so many.
inline constexpr std::uint32_t needleRooms = 5;

struct NeedleStory {
    /// "The gold key opens the attic.", and then perhaps "The attic is painted red."
    std::vector<std::string> facts;
    /// The second fact among its like for the other rooms, so that only the first tells which is meant.
    std::string rooms;
    std::string question;
    /// The start of the reply, which is given to the model. The answer is its next word.
    std::string lead;
    std::string answer;
    std::vector<std::string> wrongAnswers;

    /// Whether `reply` names the answer in its first sentence, and before any wrong one.
    bool isAnsweredBy(std::string_view reply) const;
};

/// Consecutive trials have other words, and move the right room along the list.
NeedleStory needleStory(std::uint32_t facts, std::uint32_t trial, std::uint64_t seed);

std::string fillerSentence(std::mt19937_64& random);

} // namespace lamella
