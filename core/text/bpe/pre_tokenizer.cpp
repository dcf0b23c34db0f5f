#include "text/bpe/pre_tokenizer.h"

#include "text/bpe/tokenizer_file.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace lamella {

PreTokenizer::PreTokenizer(const nlohmann::json& description) {
    if (!description.is_null()) {
        addStep(description);
    }
    if (!byteLevel_) {
        refuseTokenizerPart("BPE without the ByteLevel pre-tokenizer");
    }
}

void PreTokenizer::addStep(const nlohmann::json& step) {
    constexpr std::string_view gpt2Words =
        R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
    constexpr std::size_t mostSplits = 64;
    const std::string type = step.at("type");
    if (byteLevel_) {
        refuseTokenizerPart(fmt::format("the pre-tokenizer {} after ByteLevel", type));
    } else if (splits_.size() >= mostSplits) {
        refuseTokenizerPart(fmt::format("more than {} pre-tokenizers", mostSplits));
    } else if (type == "Sequence") {
        for (const auto& inner : step.at("pretokenizers")) {
            addStep(inner);
        }
    } else if (type == "Split") {
        addSplit(step);
    } else if (type == "Digits") {
        const bool individual = step.value("individual_digits", false);
        splits_.push_back({Pattern(individual ? R"(\p{N})" : R"(\p{N}+)", Pattern::Syntax::Oniguruma)});
    } else if (type == "ByteLevel") {
        byteLevel_ = true;
        if (step.value("add_prefix_space", true)) {
            prefixSpaceStep_ = splits_.size();
        }
        if (step.value("use_regex", true)) {
            splits_.push_back({Pattern(gpt2Words, Pattern::Syntax::Oniguruma)});
        }
    } else {
        refuseTokenizerPart("the pre-tokenizer " + type);
    }
}

void PreTokenizer::addSplit(const nlohmann::json& step) {
    constexpr std::array<std::string_view, 5> behaviours{"Isolated", "Removed", "MergedWithPrevious",
                                                         "MergedWithNext", "Contiguous"};
    const std::string name = step.at("behavior");
    const auto* behaviour = std::ranges::find(behaviours, name);
    if (behaviour == behaviours.end()) {
        refuseTokenizerPart("the split behaviour " + name);
    }
    const bool literal = step.at("pattern").contains("String");
    const std::string source = step.at("pattern").at(literal ? "String" : "Regex");
    splits_.push_back({Pattern(source, literal ? Pattern::Syntax::Literal : Pattern::Syntax::Oniguruma),
                       static_cast<Behaviour>(behaviour - behaviours.begin()), step.value("invert", false)});
}

std::vector<ByteRange> PreTokenizer::Split::apply(std::string_view text) const {
    const std::vector<ByteRange> matches = pattern.findAll(text);
    std::vector<ByteRange> pieces;
    pieces.reserve(matches.size() + 1);
    bool afterDelimiter = false;
    const auto add = [&](ByteRange range, bool delimiter) {
        const bool joins = (behaviour == Behaviour::MergedWithPrevious && delimiter && !afterDelimiter) ||
                           (behaviour == Behaviour::MergedWithNext && !delimiter && afterDelimiter) ||
                           (behaviour == Behaviour::Contiguous && delimiter == afterDelimiter);
        if (joins && !pieces.empty()) {
            pieces.back().end = range.end;
        } else if (behaviour != Behaviour::Removed || !delimiter) {
            pieces.push_back(range);
        }
        afterDelimiter = delimiter;
    };
    std::size_t done = 0;
    for (const ByteRange match : matches) {
        if (match.begin > done) {
            add({done, match.begin}, invert);
        }
        add(match, !invert);
        done = match.end;
    }
    if (done < text.size()) {
        add({done, text.size()}, invert);
    }
    return pieces;
}

void PreTokenizer::forEachWord(std::string_view text, const Visitor& visit) const {
    split(0, text, text.size(), visit);
}

void PreTokenizer::split(std::size_t step, std::string_view text, std::size_t end,
                         const Visitor& visit) const {
    if (text.empty()) {
        return;
    }
    if (step == prefixSpaceStep_ && text.front() != ' ') {
        split(step, std::string(1, ' ').append(text), end, visit);
    } else if (step == splits_.size()) {
        visit(text, end);
    } else {
        for (const ByteRange piece : splits_[step].apply(text)) {
            split(step + 1, text.substr(piece.begin, piece.end - piece.begin),
                  end - (text.size() - piece.end), visit);
        }
    }
}

} // namespace lamella
