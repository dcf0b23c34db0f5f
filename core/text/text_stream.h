#pragma once

#include <string>
#include <string_view>

namespace lamella {

/// Turns pieces that may split characters into valid UTF-8, as they arrive.
class TextStream {
public:
    /// The text that is complete now. An unfinished character is held back; invalid bytes become U+FFFD.
    std::string push(std::string_view bytes);
    /// Whatever was held back, as U+FFFD.
    std::string finish();

private:
    std::string pending_;
};

} // namespace lamella
