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
}

void PreTokenizer::addStep(const nlohmann::json& step) {
    constexpr std::string_view gpt2Words =
        R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
    constexpr std::size_t mostSplits = 64;
    const std::string type = step.at("type");
    if (!lastStep_.empty()) {
        refuseTokenizerPart(fmt::format("the pre-tokenizer {} after {}", type, lastStep_));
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
        lastStep_ = type;
        if (step.value("add_prefix_space", true)) {
            prefixSpaceStep_ = splits_.size();
        }
        if (step.value("use_regex", true)) {
            splits_.push_back({Pattern(gpt2Words, Pattern::Syntax::Oniguruma)});
        }
    } else if (type == "Metaspace") {
        lastStep_ = type;
        addMetaspace(step);
    } else {
        refuseTokenizerPart("the pre-tokenizer " + type);
    }
}

void PreTokenizer::addMetaspace(const nlohmann::json& step) {
    const std::string scheme =
        step.value("prepend_scheme", step.value("add_prefix_space", true) ? "always" : "never");
    if (const std::string mark = step.at("replacement"); mark != spaceMark) {
        refuseTokenizerPart("Metaspace with the replacement " + mark);
    }
    if (scheme == "always" || scheme == "first") {
        prefixSpaceStep_ = splits_.size();
        prefixFirstOnly_ = scheme == "first";
    } else if (scheme != "never") {
        refuseTokenizerPart("the prepend scheme " + scheme);
    }
    if (step.value("split", true)) {
        const std::string words = fmt::format("[ {0}][^ {0}]*", spaceMark);
        splits_.push_back({Pattern(words, Pattern::Syntax::Oniguruma)});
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

void PreTokenizer::forEachWord(std::string_view text, bool first, const Visitor& visit) const {
    split(0, text, text.size(), first, visit);
}

bool PreTokenizer::lacksPrefixSpace(std::string_view text, bool first) const {
    return (first || !prefixFirstOnly_) && text.front() != ' ' &&
           !(text.starts_with(spaceMark) && lastStep_ == "Metaspace");
}

void PreTokenizer::split(std::size_t step, std::string_view text, std::size_t end, bool first,
                         const Visitor& visit) const {
    if (text.empty()) {
        return;
    }
    if (step == prefixSpaceStep_ && lacksPrefixSpace(text, first)) {
        split(step, std::string(1, ' ').append(text), end, first, visit);
    } else if (step == splits_.size()) {
        visit(text, end);
    } else {
        for (const ByteRange piece : splits_[step].apply(text)) {
            split(step + 1, text.substr(piece.begin, piece.end - piece.begin),
                  end - (text.size() - piece.end), first && piece.begin == 0, visit);
        }
    }
}

} // namespace lamella
