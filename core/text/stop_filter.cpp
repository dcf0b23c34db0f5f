#include "text/stop_filter.h"

#include <algorithm>
#include <utility>

namespace lamella {

StopFilter::StopFilter(std::vector<std::string> stops) : stops_(std::move(stops)) {
    std::erase(stops_, "");
}

std::string StopFilter::push(std::string_view text) {
    if (stopped_) {
        return {};
    }
    const std::string joined = finish().append(text);
    std::size_t cut = std::string::npos;
    for (const std::string& stop : stops_) {
        cut = std::min(cut, joined.find(stop));
    }
    stopped_ = cut != std::string::npos;
    if (!stopped_) {
        const auto mayBegin = [&](const std::string& stop) {
            return stop.starts_with(std::string_view(joined).substr(cut));
        };
        cut = 0;
        while (cut < joined.size() && std::ranges::none_of(stops_, mayBegin)) {
            ++cut;
        }
        held_ = joined.substr(cut);
    }
    return joined.substr(0, cut);
}

std::string StopFilter::finish() {
    return std::exchange(held_, {});
}

} // namespace lamella
