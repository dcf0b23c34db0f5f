#include "session/model_edit.h"

#include "base/error.h"
#include "base/units.h"
#include "base/wording.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

void checkEditedIndex(std::string_view noun, std::uint32_t index, std::uint32_t count) {
    if (index >= count) {
        throw Error(Core::tr("There is no {} {}.", noun, index),
                    Core::tr("Choose one from 0 to {}.", count - 1));
    }
}

void checkSteeringTexts(const ModelEdit& edit) {
    if (edit.towards.empty() || edit.awayFrom.empty() || edit.towards == edit.awayFrom) {
        throw Error(Core::tr("Steering needs two texts that differ."),
                    Core::tr("Give one that has what you want more of, and one that lacks it."));
    }
    if (std::max(edit.towards.size(), edit.awayFrom.size()) > mostSteeringBytes) {
        throw Error(Core::tr("A steering text is longer than {} bytes.", formatCount(mostSteeringBytes)),
                    Core::tr("Shorten it: a sentence is enough."));
    }
}

void checkEdit(const ModelEdit& edit, const ModelSpec& spec) {
    checkEditedIndex(Core::tr("layer"), edit.layer, spec.layers);
    if (!(std::abs(edit.factor) <= largestEditFactor)) {
        throw Error(Core::tr("An edit's factor is {}.", edit.factor),
                    Core::tr("Choose one from -{0} to {0}.", largestEditFactor));
    }
    if (edit.kind == EditKind::Head) {
        checkEditedIndex(Core::tr("head"), edit.unit, spec.heads);
    } else if (edit.kind == EditKind::Neuron) {
        checkEditedIndex(Core::tr("neuron"), edit.unit, spec.ffn);
    } else if (edit.kind == EditKind::Steering) {
        checkSteeringTexts(edit);
    } else if (edit.positions.begin >= edit.positions.end) {
        throw Error(Core::tr("No position would be hidden."), Core::tr("Let the range end after it starts."));
    } else if (edit.reach == 0) {
        throw Error(Core::tr("A token always sees itself."), Core::tr("Choose a window of at least 1."));
    }
}

std::string hidingCaption(const ModelEdit& edit) {
    const std::uint32_t first = edit.positions.begin;
    if (edit.isWindow()) {
        const std::string window = Core::tr("Window of {}", formatCount(edit.reach));
        return first == 0 ? window : Core::tr("{} and the first {}", window, formatCount(first));
    }
    return edit.positions.end == first + 1
               ? Core::tr("Position {} hidden", first)
               : Core::tr("Positions {} to {} hidden", first, edit.positions.end - 1);
}

} // namespace

bool ModelEdit::isNeutral() const {
    return kind != EditKind::Hiding && factor == (kind == EditKind::Steering ? 0.0F : 1.0F);
}

bool ModelEdit::hasTargetOf(const ModelEdit& other) const {
    if (kind != other.kind) {
        return false;
    }
    if (kind == EditKind::Steering) {
        return towards == other.towards && awayFrom == other.awayFrom;
    }
    if (kind == EditKind::Hiding) {
        return (isWindow() && other.isWindow()) || positions == other.positions;
    }
    return layer == other.layer && unit == other.unit;
}

ModelEdit headEdit(std::uint32_t layer, std::uint32_t head, float factor) {
    return {.kind = EditKind::Head, .layer = layer, .unit = head, .factor = factor};
}

ModelEdit neuronEdit(std::uint32_t layer, std::uint32_t neuron, float factor) {
    return {.kind = EditKind::Neuron, .layer = layer, .unit = neuron, .factor = factor};
}

ModelEdit feedForwardEdit(std::uint32_t layer, float factor) {
    return {.kind = EditKind::FeedForward, .layer = layer, .factor = factor};
}

ModelEdit layerEdit(std::uint32_t layer, float factor) {
    return {.kind = EditKind::Layer, .layer = layer, .factor = factor};
}

ModelEdit steeringEdit(std::uint32_t layer, std::string towards, std::string awayFrom, float factor) {
    return {.kind = EditKind::Steering,
            .layer = layer,
            .factor = factor,
            .towards = std::move(towards),
            .awayFrom = std::move(awayFrom)};
}

ModelEdit hidingEdit(Range positions) {
    return {.kind = EditKind::Hiding, .positions = positions};
}

ModelEdit windowEdit(std::uint32_t window, std::uint32_t kept) {
    return {.kind = EditKind::Hiding, .positions = {.begin = kept}, .reach = window};
}

ModelEdits withEdit(ModelEdits edits, const ModelEdit& edit) {
    const auto isReplaced = [&](const ModelEdit& other) { return other.hasTargetOf(edit); };
    const auto place = std::ranges::find_if(edits, isReplaced) - edits.begin();
    std::erase_if(edits, isReplaced);
    if (!edit.isNeutral()) {
        edits.insert(edits.begin() + place, edit);
    }
    return edits;
}

ModelEdit asEdited(ModelEdit part, const ModelEdits& edits) {
    const auto found =
        std::ranges::find_if(edits, [&](const ModelEdit& edit) { return edit.hasTargetOf(part); });
    part.factor = part.kind == EditKind::Steering ? 0 : 1;
    return found != edits.end() ? *found : part;
}

float headFactor(const ModelEdits& edits, std::uint32_t layer, std::uint32_t head) {
    float product = 1;
    for (const ModelEdit& edit : edits) {
        const bool applies = edit.hasTargetOf(headEdit(layer, head)) || edit.hasTargetOf(layerEdit(layer));
        product *= applies ? edit.factor : 1;
    }
    return product;
}

void checkEdits(const ModelEdits& edits, const ModelSpec& spec) {
    if (edits.size() > mostEdits) {
        throw Error(Core::tr("There are more than {} edits.", formatCount(mostEdits)),
                    Core::tr("Edit a whole FFN or layer in place of its parts."));
    }
    for (const ModelEdit& edit : edits) {
        checkEdit(edit, spec);
    }
}

std::string captionOf(const ModelEdit& edit) {
    const std::string how = edit.factor == 0 ? Core::tr("off") : fmt::format("× {}", edit.factor);
    switch (edit.kind) {
    case EditKind::Head:
        return Core::tr("Head {}.{} {}", edit.layer, edit.unit, how);
    case EditKind::Neuron:
        return Core::tr("Neuron {}.{} {}", edit.layer, edit.unit, how);
    case EditKind::FeedForward:
        return Core::tr("FFN {} {}", edit.layer, how);
    case EditKind::Layer:
        return Core::tr("Layer {} {}", edit.layer, how);
    case EditKind::Steering:
        return Core::tr("Layer {} steered {} to “{}” from “{}”", edit.layer, how, edit.towards,
                        edit.awayFrom);
    case EditKind::Hiding:
        break;
    }
    return hidingCaption(edit);
}

std::string captionOf(const ModelEdits& edits) {
    std::string joined;
    for (const ModelEdit& edit : edits) {
        joined += (joined.empty() ? "" : "; ") + captionOf(edit);
    }
    return joined;
}

} // namespace lamella
