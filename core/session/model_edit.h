#pragma once

#include "llama/model_spec.h"
#include "program/tap.h"

#include <string>
#include <vector>

namespace lamella {

enum class EditKind : std::uint8_t { Head, Neuron, FeedForward, Layer, Steering, Hiding };

/// A change to how a model computes, as a user states it. It holds at every position. The fields that its
/// kind does not use keep their defaults.
struct ModelEdit {
    EditKind kind = EditKind::Head;
    std::uint32_t layer = 0;
    /// The head or the neuron.
    std::uint32_t unit = 0;
    /// What the part's output is multiplied by; for steering, how many times the direction is added.
    float factor = 0;

    /// Steering's direction leads from the second text to the first.
    std::string towards;
    std::string awayFrom;

    /// Hiding masks `positions`, in every layer, from the tokens that are `reach` or more after them.
    Range positions;
    std::uint32_t reach = 1;

    bool isWindow() const { return kind == EditKind::Hiding && positions.end == Range{}.end; }
    /// Whether the model computes the same with it as without.
    bool isNeutral() const;
    /// Whether one takes the other's place in a list.
    bool hasTargetOf(const ModelEdit& other) const;
    bool operator==(const ModelEdit&) const = default;
};

using ModelEdits = std::vector<ModelEdit>;

inline constexpr std::size_t mostEdits = 4096;
inline constexpr float largestEditFactor = 1000;
inline constexpr std::size_t mostSteeringBytes = 4096;

ModelEdit headEdit(std::uint32_t layer, std::uint32_t head, float factor = 0);
ModelEdit neuronEdit(std::uint32_t layer, std::uint32_t neuron, float factor = 0);
ModelEdit feedForwardEdit(std::uint32_t layer, float factor = 0);
/// Scales both branches. With 0 the residual stream passes the layer unchanged.
ModelEdit layerEdit(std::uint32_t layer, float factor = 0);
ModelEdit steeringEdit(std::uint32_t layer, std::string towards, std::string awayFrom, float factor);
ModelEdit hidingEdit(Range positions);
/// Each token sees the first `kept` positions and the last `window`, itself included.
ModelEdit windowEdit(std::uint32_t window, std::uint32_t kept);

/// `edit` in place of the one with its target, or else at the end. A neutral one is left out.
ModelEdits withEdit(ModelEdits edits, const ModelEdit& edit);

/// The edit among `edits` that has the target of `part`, or else `part` made neutral. Not for hiding.
ModelEdit asEdited(ModelEdit part, const ModelEdits& edits);

/// What the edits multiply a head's output by, that of its whole layer included.
float headFactor(const ModelEdits& edits, std::uint32_t layer, std::uint32_t head);

/// Throws an Error for a part that the model lacks, or a value out of range.
void checkEdits(const ModelEdits& edits, const ModelSpec& spec);

/// For example "Head 23.8 off". It may hold the user's text.
std::string captionOf(const ModelEdit& edit);
/// Joined by semicolons.
std::string captionOf(const ModelEdits& edits);

} // namespace lamella
