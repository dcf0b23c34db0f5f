#include "block/walk.h"

#include "analysis/trace_cell.h"
#include "shell/theme.h"

#include <algorithm>
#include <array>

namespace lamella {

std::vector<Tap> tapsOf(Step step) {
    static const std::array<std::vector<Tap>, stepCount> taps{{
        {Tap::Embedding},
        {Tap::ResidualIn},
        {Tap::AttentionNorm},
        {Tap::Query, Tap::Key, Tap::Value},
        {Tap::NormedQuery, Tap::NormedKey},
        {Tap::RotatedQuery, Tap::RotatedKey},
        {Tap::Scores, Tap::Pattern, Tap::Mixed},
        {Tap::AttentionOut},
        {Tap::ResidualMid},
        {Tap::FeedForwardNorm},
        {Tap::Activation, Tap::Gate, Tap::Up, Tap::FeedForwardOut},
        {Tap::ResidualOut},
        {Tap::FinalNorm},
        {Tap::Logits},
        {Tap::Logits},
    }};
    return taps.at(static_cast<std::size_t>(step));
}

Step stepOf(Tap tap) {
    int step = 0;
    while (std::ranges::count(tapsOf(static_cast<Step>(step)), tap) == 0) {
        ++step;
    }
    return static_cast<Step>(step);
}

QString symbolText(Tap tap) {
    return QString::fromStdString(std::string(symbolOf(tap)));
}

QColor tapColor(Tap tap) {
    switch (tap) {
    case Tap::Query:
    case Tap::NormedQuery:
    case Tap::RotatedQuery:
        return theme().query;
    case Tap::Key:
    case Tap::NormedKey:
    case Tap::RotatedKey:
        return theme().key;
    case Tap::Value:
    case Tap::Mixed:
        return theme().value;
    case Tap::Pattern:
    case Tap::AttentionOut:
        return theme().accent;
    default:
        return stepOf(tap) == Step::FeedForward ? theme().feedForward : theme().text;
    }
}

} // namespace lamella
