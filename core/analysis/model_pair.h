#pragma once

#include "session/session.h"

#include <array>
#include <functional>
#include <memory>

namespace lamella {

/// A and B of a comparison; the policy and the reference of a preference.
enum class Side : std::uint8_t { First, Second };
inline constexpr std::array bothSides{Side::First, Side::Second};

template <class Value>
struct BySide {
    Value first{};
    Value second{};

    Value& operator[](Side side) { return side == Side::First ? first : second; }
    const Value& operator[](Side side) const { return side == Side::First ? first : second; }
};

struct ModelSetup {
    std::shared_ptr<const Model> model;
    SessionOptions options;
    std::vector<Probe> edits;
};

/// Exact arithmetic keeps a float32 cache, so it gives way to any other.
SessionOptions withCacheType(SessionOptions options, DType type);

/// Throws an Error with the reason, unless each id stands for the same text in both. Padding may differ.
void requireSameVocabulary(const Model& first, const Model& second);

enum class Loading : std::uint8_t { Together, InTurn };

/// Together if the second can run beside the first just where it would run alone. Each holds `tokens`, and
/// the first `heldTokens` more.
Loading loadingFor(const BySide<ModelSetup>& setups, std::size_t tokens, std::uint32_t heldTokens = 0);

/// Two models for work on the same tokens. Each is loaded when it is needed.
class ModelPair {
public:
    /// Throws an Error for different vocabularies, and if either's context is shorter than `tokens`. `lent`
    /// is the first model's Session, if it is loaded already and the two load together.
    ModelPair(BySide<ModelSetup> setups, std::size_t tokens, Loading loading, Session* lent = nullptr);

    struct Loaded {
        Session& session;
        /// It has the setup's edits, and keeps its cache for as long as the model stays loaded.
        Sequence& sequence;
    };
    /// In turn, this unloads the other model, and what was given for that one is no longer valid.
    Loaded use(Side side, const Progress& progress = {});
    /// Loads all that can be held at once. Only here is loading reported as progress, in bytes.
    void preload(const Progress& progress);

    const BySide<ModelSetup>& setups() const { return setups_; }
    const Model& model(Side side) const { return *setups_[side].model; }
    Loading loading() const { return loading_; }
    /// How many tokens both can hold: those asked for, and room to write a few more where there is any.
    std::uint32_t context() const { return context_; }

    /// Called by each `use`, when neither model is at work.
    std::function<void()> onPause;

private:
    struct Slot {
        std::unique_ptr<Session> session;
        Sequence sequence;
    };
    Session& load(Side side, const Progress& progress);

    BySide<ModelSetup> setups_;
    Loading loading_;
    Session* lent_;
    std::uint32_t context_;
    BySide<Slot> slots_;
};

/// Reports `progress` as the part from `before` of a whole of `total`. It must not outlive `progress`.
Progress partOf(const Progress& progress, std::uint64_t before, std::uint64_t total);

} // namespace lamella
