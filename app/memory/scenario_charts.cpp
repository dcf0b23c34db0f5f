#include "memory/scenario_charts.h"

#include "base/arithmetic.h"
#include "memory/captions.h"

#include <algorithm>
#include <bit>

namespace lamella {

std::vector<ChartInk> shareInks() {
    return {{MemoryText::tr("Weights"), &Theme::neutral, 0.5F},
            {MemoryText::tr("Workspace"), &Theme::feedForward, 0.75F},
            {MemoryText::tr("KV cache"), &Theme::value, 0.55F},
            {MemoryText::tr("Page waste"), &Theme::value, 0.2F}};
}

std::vector<std::uint64_t> shareParts(const GpuShare& share) {
    return {share.weightBytes, share.workspaceBytes, share.kvBytes, share.wasteBytes()};
}

ReadOut shareReadOut(const QString& title, const GpuShare& share) {
    ReadOut rows{{title, bytesText(share.totalBytes())}};
    const std::vector<ChartInk> inks = shareInks();
    const std::vector<std::uint64_t> parts = shareParts(share);
    for (std::size_t part = parts.size(); part-- > 0;) {
        if (parts[part] != 0) {
            rows.emplace_back(inks[part].name, bytesText(parts[part]));
        }
    }
    return rows;
}

QString budgetLevelCaption(const Budget& budget) {
    return budget.usableBytes() == budget.bytes
               ? MemoryText::tr("Budget %1").arg(bytesText(budget.bytes))
               : MemoryText::tr("%1 usable of %2")
                     .arg(bytesText(budget.usableBytes()), bytesText(budget.bytes));
}

QString sharingCaption(const SharingChoice& choice, std::uint32_t heads) {
    return choice.kvHeads == 0       ? MemoryText::tr("One latent vector")
           : choice.kvHeads == 1     ? MemoryText::tr("One KV head")
           : choice.kvHeads == heads ? MemoryText::tr("Multi-head, %1 KV heads").arg(heads)
                                     : MemoryText::tr("Grouped, %1 KV heads").arg(choice.kvHeads);
}

std::map<double, QString> countTicks(std::size_t count, std::size_t most) {
    std::map<double, QString> ticks;
    for (std::size_t tick = 0; tick < count; tick += std::bit_ceil(ceilDiv(count - 1, most))) {
        ticks[static_cast<double>(tick)] = countText(tick);
    }
    return ticks;
}

ChartData layersChart(const MemoryOutlook& outlook) {
    const std::vector<DepthPoint>& points = outlook.byLayers;
    const bool windowed = points.back().kvBytesWindowed < points.back().kvBytes;
    ChartData data{.shape = ChartData::Shape::Areas,
                   .ticks = countTicks(points.size() + 1),
                   .series = {{{MemoryText::tr("KV cache"), &Theme::value, 0.55F}},
                              {{MemoryText::tr("If evicting"), &Theme::text, 1, true}}},
                   .current = outlook.scenario.model.spec.layers - 1};
    for (const DepthPoint& point : points) {
        data.keys.push_back(point.layers);
        data.series[0].bytes.push_back(static_cast<double>(point.kvBytes));
        data.series[1].bytes.push_back(static_cast<double>(point.kvBytesWindowed));
    }
    data.series.resize(windowed ? 2 : 1);
    data.ticks[0] = MemoryText::tr("0 layers");
    data.readOut = [points, windowed](std::size_t index) {
        const DepthPoint& point = points[index];
        ReadOut rows{{index == 0 ? MemoryText::tr("1 layer") : MemoryText::tr("%1 layers").arg(point.layers),
                      bytesText(point.kvBytes)},
                     {MemoryText::tr("Each layer"), bytesText(points.front().kvBytes)}};
        if (windowed) {
            rows.emplace_back(MemoryText::tr("If evicting"), bytesText(point.kvBytesWindowed));
        }
        return rows;
    };
    return data;
}

ChartData kvHeadsChart(const MemoryOutlook& outlook) {
    const std::vector<SharingChoice> choices(outlook.sharing.rbegin(), outlook.sharing.rend());
    const std::uint32_t heads = outlook.scenario.model.spec.heads;
    const std::uint64_t multiHeadBytes = choices.back().kvBytes;
    ChartData data{.series = {{{MemoryText::tr("KV cache"), &Theme::value, 0.55F}},
                              {{MemoryText::tr("If copied to every query head"), &Theme::neutral, 0.2F}}},
                   .imagined = 1};
    for (const SharingChoice& choice : choices) {
        const std::size_t index = data.keys.size();
        const bool named = choices.size() <= 8 && (index == 0 || choice.kvHeads == heads);
        data.keys.push_back(static_cast<double>(index));
        data.ticks[data.keys.back()] = choice.kvHeads == 0 ? MemoryText::tr("latent")
                                       : !named            ? countText(choice.kvHeads)
                                       : index == 0        ? MemoryText::tr("1, single")
                                                           : MemoryText::tr("%1, multi-head").arg(heads);
        data.series[0].bytes.push_back(static_cast<double>(choice.kvBytes));
        data.series[1].bytes.push_back(
            static_cast<double>(multiHeadBytes - std::min(multiHeadBytes, choice.kvBytes)));
        data.current = choice.current ? index : data.current;
    }
    data.readOut = [choices, heads, copied = data.series[1].bytes](std::size_t index) {
        const SharingChoice& choice = choices[index];
        return ReadOut{
            {sharingCaption(choice, heads), bytesText(choice.kvBytes)},
            {MemoryText::tr("Copies would add"), bytesText(static_cast<std::uint64_t>(copied[index]))},
            {MemoryText::tr("A step reads"), bytesText(choice.stepBytes)},
            {MemoryText::tr("Tokens/s at most, estimated"), rateCaption(choice.tokensPerSecond)}};
    };
    return data;
}

ChartData gpusChart(const MemoryOutlook& outlook) {
    const Budget& budget = outlook.scenario.budget;
    ChartData data{.ticks = countTicks(outlook.gpus.size()),
                   .level = std::pair(budgetLevelCaption(budget), static_cast<double>(budget.usableBytes()))};
    for (const ChartInk& ink : shareInks()) {
        data.series.push_back({ink});
    }
    for (const GpuHolding& gpu : outlook.gpus) {
        if (!data.current && gpu.share.totalBytes() == outlook.footprint.fullest().totalBytes()) {
            data.current = data.keys.size();
        }
        data.keys.push_back(static_cast<double>(data.keys.size()));
        const std::vector<std::uint64_t> parts = shareParts(gpu.share);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            data.series[part].bytes.push_back(static_cast<double>(parts[part]));
        }
    }
    for (auto& tick : data.ticks) {
        tick.second = MemoryText::tr("GPU %1").arg(tick.second);
    }
    data.readOut = [gpus = outlook.gpus,
                    latent = outlook.scenario.model.latent.has_value()](std::size_t index) {
        const GpuHolding& gpu = gpus[index];
        ReadOut rows = shareReadOut(MemoryText::tr("GPU %1").arg(index), gpu.share);
        rows.emplace_back(MemoryText::tr("Layers"),
                          MemoryText::tr("%1 to %2").arg(gpu.layers.begin).arg(gpu.layers.end - 1));
        if (!latent) {
            rows.emplace_back(MemoryText::tr("KV heads"), countText(gpu.kvHeads));
        }
        if (gpu.kvCopies > 1) {
            rows.emplace_back(MemoryText::tr("Its cache is on"), MemoryText::tr("%1 GPUs").arg(gpu.kvCopies));
        }
        return rows;
    };
    return data;
}

} // namespace lamella
