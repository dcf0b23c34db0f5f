#pragma once

#include "backend/backend.h"
#include "llama/model_spec.h"
#include "program/probe.h"

#include <QMetaType>

namespace lamella::test {

struct OperationCase {
    ModelSpec spec;
    std::vector<DType> weightTypes;
    DType kvType = DType::F32;
    /// For Vulkan.
    DeviceKind tunedFor = DeviceKind::Software;
    /// The rows of each prefill pass; two decode steps follow.
    std::vector<std::uint32_t> prefills;
    std::vector<Probe> edits;
    bool fused = true;
    /// Without them, prefill's attention may take another path.
    bool capturesScores = true;
};

ModelSpec oneLayer(std::uint32_t hidden, std::uint32_t ffn, HeadShape heads, std::uint32_t vocab,
                   std::uint32_t window = 0);
ModelSpec withEveryOption(ModelSpec spec);
std::vector<Probe> editsOfEveryKind(std::uint32_t hidden);

/// Fills a test's data with the cases that every back end must pass, in the column `given`.
void addOperationCases();

/// Checks each operation against float64, on the inputs that the device gave it.
void checkCase(const OperationCase& given, BackendOptions options);

} // namespace lamella::test

Q_DECLARE_METATYPE(lamella::test::OperationCase)
