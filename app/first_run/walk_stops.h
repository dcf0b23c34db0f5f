#pragma once

#include "engine/replies.h"
#include "shell/selection.h"

#include <QString>

#include <functional>
#include <optional>
#include <vector>

namespace lamella {

/// What a stop's figures are taken from.
struct WalkScene {
    const OpenModel& open;
    const Inspection& inspection;
    std::uint32_t layer = 0;
    std::uint32_t head = 0;
    std::uint32_t cachedTokens = 0;
};

struct WalkStop {
    QString title;
    /// The object names of the page's tab, and of the widget to outline.
    QString page;
    QString subject;
    std::optional<Step> step;
    std::function<QString(const WalkScene&)> tell;
};

/// One token through one block, and then what it leaves in the cache.
std::vector<WalkStop> walkStops();

} // namespace lamella
