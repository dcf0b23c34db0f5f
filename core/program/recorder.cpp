#include "program/recorder.h"

#include "base/error.h"

#include <bit>

namespace lamella {

Recorder::Recorder(PassKind kind, HeadShape headShape, Rotary rotary, std::span<const Weight> weights,
                   std::span<const Probe> probes)
    : program_{.kind = kind, .headShape = headShape, .rotary = std::move(rotary)}, weights_(weights) {
    for (WeightIndex index = 0; index < weights.size(); ++index) {
        weightIndices_.emplace(weights[index].id, index);
    }
    for (const Probe& probe : probes) {
        probes_[probe.at].push_back(&probe);
    }
}

TensorId Recorder::supply(std::uint32_t columns) {
    return record(op::Supply{newTensor(columns)});
}

TensorId Recorder::embed(WeightId table) {
    const WeightIndex index = weightIndices_.at(table);
    return record(op::Embed{index, newTensor(weights_[index].columns)});
}

TensorId Recorder::rmsNorm(TensorId in, WeightId gain, float epsilon) {
    const WeightIndex index = weightIndices_.at(gain);
    return record(op::RmsNorm{in, index, epsilon, weights_[index].columns, newTensor(columnsOf(in))});
}

TensorId Recorder::multiply(WeightId matrix, TensorId in, std::optional<WeightId> bias) {
    const WeightIndex index = weightIndices_.at(matrix);
    return record(op::MatMul{in, index, bias ? std::optional(weightIndices_.at(*bias)) : std::nullopt,
                             newTensor(weights_[index].rows)});
}

TensorId Recorder::rope(TensorId in) {
    return record(op::Rope{in, newTensor(columnsOf(in))});
}

void Recorder::store(TensorId key, TensorId value, std::uint32_t layer) {
    program_.operations.emplace_back(op::Store{key, value, layer});
}

TensorId Recorder::attend(TensorId query, std::uint32_t layer, std::uint32_t window) {
    const auto nextConstant = [this] { return static_cast<std::uint32_t>(program_.constants.size()); };
    const std::uint32_t firstHidden = nextConstant();
    const auto innerTap = [&](Tap tap) {
        const TapId at{tap, layer};
        const TensorId tensor = newTensor(program_.headShape.heads, true);
        for (const Probe* probe : probesAt(at)) {
            if (probe->kind == ProbeKind::Capture) {
                program_.captures.push_back({at, tensor});
            } else if (probe->kind == ProbeKind::Hide && tap == Tap::Scores && !probe->unit) {
                program_.constants.push_back(probe->positions.begin);
                program_.constants.push_back(probe->positions.end);
                program_.constants.push_back(std::max(probe->reach, 1U));
            } else {
                throw Error(fmt::format("{} cannot be edited in that way.", nameOf(at)),
                            "Hide positions from all heads, or edit a head's output.");
            }
        }
        return tensor;
    };
    const TensorId scores = innerTap(Tap::Scores);
    const TensorId pattern = innerTap(Tap::Pattern);
    return record(op::Attend{
        query, layer, window, {firstHidden, nextConstant()}, scores, pattern, newTensor(columnsOf(query))});
}

TensorId Recorder::add(TensorId left, TensorId right) {
    return record(op::Add{left, right, newTensor(columnsOf(left))});
}

TensorId Recorder::swiGlu(TensorId gate, TensorId up) {
    return record(op::SwiGlu{gate, up, newTensor(columnsOf(gate))});
}

TensorId Recorder::tap(TapId at, TensorId tensor) {
    if (program_.labels.empty() || program_.labels.back().tensor != tensor) {
        program_.labels.push_back({at, tensor});
    }
    bool captured = false;
    for (const Probe* probe : probesAt(at)) {
        if (probe->kind == ProbeKind::Capture) {
            captured = true;
        } else {
            tensor = edit(*probe, tensor);
            program_.labels.push_back({at, tensor});
        }
    }
    if (captured) {
        program_.captures.push_back({at, tensor});
    }
    return tensor;
}

TensorId Recorder::newTensor(std::uint32_t columns, bool perPosition) {
    program_.tensors.push_back({columns, perPosition});
    return static_cast<TensorId>(program_.tensors.size() - 1);
}

std::span<const Probe* const> Recorder::probesAt(TapId at) const {
    const auto found = probes_.find(at);
    return found == probes_.end() ? std::span<const Probe* const>() : found->second;
}

TensorId Recorder::edit(const Probe& probe, TensorId in) {
    if (probe.kind == ProbeKind::Hide) {
        throw Error(
            fmt::format("Positions are hidden at the attention scores, not at {}.", nameOf(probe.at)));
    }
    Range columns{0, columnsOf(in)};
    if (probe.unit) {
        const bool byHead = infoOf(probe.at.tap).columns == Axis::HeadDim;
        const std::uint32_t width = byHead ? program_.headShape.headDim : 1;
        const std::uint32_t units = columns.end / width;
        if (*probe.unit >= units) {
            throw Error(
                fmt::format("{} has no {} {}.", nameOf(probe.at), byHead ? "head" : "value", *probe.unit),
                fmt::format("Choose one from 0 to {}.", units - 1));
        }
        columns = {*probe.unit * width, (*probe.unit + 1) * width};
    }

    std::optional<std::uint32_t> values;
    if (probe.kind == ProbeKind::Add || probe.kind == ProbeKind::Replace) {
        if (probe.values.size() != columns.end - columns.begin) {
            throw Error(fmt::format("An edit of {} has {} values, but needs {}.", nameOf(probe.at),
                                    probe.values.size(), columns.end - columns.begin));
        }
        values = static_cast<std::uint32_t>(program_.constants.size());
        for (const float value : probe.values) {
            program_.constants.push_back(std::bit_cast<std::uint32_t>(value));
        }
    }
    const float kept = probe.kind == ProbeKind::Add ? 1 : 0;
    const float factor = probe.kind == ProbeKind::Scale ? probe.factor : kept;
    return record(op::Edit{in, probe.positions, columns, factor, values, newTensor(columnsOf(in))});
}

} // namespace lamella
