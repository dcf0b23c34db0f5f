#pragma once

#include "program/probe.h"
#include "program/program.h"
#include "program/weight.h"

#include <map>
#include <span>

namespace lamella {

/// Builds a Program of plain operations, and turns probes into captures and edits at the taps they name.
class Recorder {
public:
    /// `weights` and `probes` must outlive the recorder.
    Recorder(PassKind kind, HeadShape headShape, Rotary rotary, std::span<const Weight> weights,
             std::span<const Probe> probes);

    TensorId supply(std::uint32_t columns);
    TensorId embed(WeightId table);
    /// A gain that is shorter than a row is applied to each head in turn.
    TensorId rmsNorm(TensorId in, WeightId gain, float epsilon);
    TensorId multiply(WeightId matrix, TensorId in, std::optional<WeightId> bias = {});
    TensorId rope(TensorId in);
    void store(TensorId key, TensorId value, std::uint32_t layer);
    /// Holds the taps Scores and Pattern.
    TensorId attend(TensorId query, std::uint32_t layer, std::uint32_t window);
    TensorId add(TensorId left, TensorId right);
    TensorId swiGlu(TensorId gate, TensorId up);

    /// The tensor to carry on with: `tensor` itself, unless a probe edits it.
    TensorId tap(TapId at, TensorId tensor);

    Program finish() && { return std::move(program_); }

private:
    TensorId newTensor(std::uint32_t columns, bool perPosition = false);
    std::uint32_t columnsOf(TensorId tensor) const { return program_.tensors[tensor].columns; }
    std::span<const Probe* const> probesAt(TapId at) const;
    TensorId edit(const Probe& probe, TensorId in);

    template <class Plain>
    TensorId record(const Plain& operation) {
        program_.operations.emplace_back(operation);
        return operation.out;
    }

    Program program_;
    std::span<const Weight> weights_;
    std::map<WeightId, WeightIndex> weightIndices_;
    std::map<TapId, std::vector<const Probe*>> probes_;
};

} // namespace lamella
