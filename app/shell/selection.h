#pragma once

#include <QObject>

#include <cstdint>
#include <optional>

namespace lamella {

/// The walk through one block.
enum class Step : std::uint8_t {
    Input,
    AttentionNorm,
    Projections,
    Rope,
    Attention,
    AttentionOut,
    AttentionSum,
    FeedForwardNorm,
    FeedForward,
    FeedForwardSum,
};
inline constexpr int stepCount = 10;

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

    /// Pulls the selection inside the new limits. With no tokens, no token is selected.
    void setLimits(std::uint32_t tokens, std::uint32_t layers, std::uint32_t heads);
    void setToken(std::optional<std::uint32_t> token);
    void setLayer(std::uint32_t layer);
    void setStep(Step step);
    void setHead(std::uint32_t head);
    void setSource(std::optional<std::uint32_t> source);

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

    std::optional<std::uint32_t> token_;
    std::uint32_t layer_ = 0;
    Step step_ = Step::Attention;
    std::uint32_t head_ = 0;
    std::optional<std::uint32_t> source_;
    std::uint32_t tokens_ = 0;
    std::uint32_t layers_ = 0;
    std::uint32_t heads_ = 0;
};

} // namespace lamella
