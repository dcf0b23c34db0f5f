#pragma once

#include "analysis/compared_settings.h"
#include "analysis/comparison.h"
#include "analysis/drift.h"

// What the Compare tool has the engine thread work out.
namespace lamella {

struct Transcript;

struct ComparedText {
    Tokens tokens;
    /// For each position, whether it predicts a token of a reply. Empty if none does.
    std::vector<bool> inReply;
    /// The first model has yet to answer.
    bool isQuestion = false;
};
inline constexpr std::uint32_t longestComparedAnswer = 96;

ComparedText comparedChat(const Transcript& transcript);
/// Through the chat template; a model with none continues it.
ComparedText comparedQuestion(const Model& model, const std::string& question);
ComparedText comparedPlainText(const Model& model, const std::string& text);

/// One position in depth.
struct CloseLook {
    std::uint32_t position = 0;
    BySide<Tokens> continuation;
    std::optional<Drift> drift;
};
inline constexpr std::uint32_t closeLookTokens = 16;

CloseLook lookClosely(ModelPair& pair, const Tokens& tokens, std::uint32_t position,
                      const Progress& progress);

struct CompareResult {
    BySide<ModelSetup> setups;
    Loading loading = Loading::Together;
    std::vector<ComparedSetting> settings;
    Comparison comparison;
    std::vector<bool> inReply;
    /// At the first differing choice, or else the highest KL.
    CloseLook firstLook;
};

CompareResult compareOn(ModelPair& pair, ComparedText text, const Progress& progress);

} // namespace lamella
