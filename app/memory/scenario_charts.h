#pragma once

#include "analysis/memory/memory_outlook.h"
#include "memory/chart_data.h"

// What the Memory page's charts show of an outlook.
namespace lamella {

/// Weights, workspace, cache and page waste, from the bottom of a stack to its top.
std::vector<ChartInk> shareInks();
std::vector<std::uint64_t> shareParts(const GpuShare& share);
ReadOut shareReadOut(const QString& title, const GpuShare& share);
/// "Budget 24 GiB", or what is usable of it.
QString budgetLevelCaption(const Budget& budget);
QString sharingCaption(const SharingChoice& choice, std::uint32_t heads);

ChartData layersChart(const MemoryOutlook& outlook);
ChartData kvHeadsChart(const MemoryOutlook& outlook);
ChartData gpusChart(const MemoryOutlook& outlook);

/// At most about `most` ticks, at multiples of a power of two below `count`.
std::map<double, QString> countTicks(std::size_t count, std::size_t most = 8);

} // namespace lamella
