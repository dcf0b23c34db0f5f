#pragma once

#include <QObject>

#include <cstdint>
#include <optional>
#include <vector>

namespace lamella {

/// The walk from a token's embedding, through each block, to the token that is drawn.
enum class Step : std::uint8_t {
    Embedding,
    Input,
    AttentionNorm,
    Projections,
    /// Only in a model with QK norm.
    HeadNorm,
    Rope,
    Attention,
    AttentionOut,
    AttentionSum,
    FeedForwardNorm,
    FeedForward,
    FeedForwardSum,
    FinalNorm,
    Logits,
    Draw,
};
inline constexpr int stepCount = static_cast<int>(Step::Draw) + 1;

inline bool isInBlock(Step step) {
    return Step::Embedding < step && step < Step::FinalNorm;
}

/// The one place that every pane looks at. Changing one part keeps the others.
class Selection : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// The position being read.
    std::optional<std::uint32_t> token() const { return token_; }
    std::uint32_t layer() const { return layer_; }
    Step step() const { return step_; }
    std::uint32_t head() const { return head_; }
    /// The cache position whose score is explained; when empty, the one that the head weighs most.
    std::optional<std::uint32_t> source() const { return source_; }
    /// Whether the selected token is the latest while the model writes.
    bool follows() const { return follows_; }
    /// Of the open model's blocks, in order.
    std::vector<Step> blockSteps() const;

    /// Pulls the selection inside the new limits. With no tokens, no token is selected.
    void setLimits(std::uint32_t tokens, std::uint32_t layers, std::uint32_t heads, bool hasHeadNorm = false);
    void setToken(std::optional<std::uint32_t> token);
    /// From a step outside the blocks, it goes back to the last step that was seen inside one.
    void setLayer(std::uint32_t layer);
    /// A step before or after the blocks selects the first or the last layer.
    void setStep(Step step);
    void setHead(std::uint32_t head);
    void setSource(std::optional<std::uint32_t> source);
    void setFollows(bool follows);

    /// Each stops at its ends, and returns whether it moved. Steps run on into the next layer.
    bool moveToken(int by);
    bool moveLayer(int by);
    bool moveStep(int by);
    bool moveHead(int by);

signals:
    void changed();

private:
    template <typename Value>
    bool assign(Value& part, const Value& value);
    bool moveTo(std::int64_t layer, Step step);

    std::optional<std::uint32_t> token_;
    std::uint32_t layer_ = 0;
    Step step_ = Step::Attention;
    Step blockStep_ = step_;
    std::uint32_t head_ = 0;
    std::optional<std::uint32_t> source_;
    std::uint32_t tokens_ = 0;
    std::uint32_t layers_ = 0;
    std::uint32_t heads_ = 0;
    bool hasHeadNorm_ = false;
    bool follows_ = false;
};

} // namespace lamella
