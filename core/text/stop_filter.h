#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lamella {

/// Passes UTF-8 text on as it arrives, up to the first stop string.
class StopFilter {
public:
    explicit StopFilter(std::vector<std::string> stops);

    /// The text that is safe to show now. An ending that may begin a stop string is held back.
    std::string push(std::string_view text);
    /// Whatever was held back.
    std::string finish();
    bool stopped() const { return stopped_; }

private:
    std::vector<std::string> stops_;
    std::string held_;
    bool stopped_ = false;
};

} // namespace lamella
