#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lamella::jinja {

/// A stretch that came from the input numbered `origin`. An empty input leaves an empty span.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t origin = 0;
};

/// UTF-8 that remembers which input each of its bytes came from.
class Text {
public:
    Text() = default;
    explicit Text(std::string_view bytes) : bytes_(bytes) {}
    Text(std::string_view bytes, std::size_t origin) : bytes_(bytes), spans_{{0, bytes.size(), origin}} {}

    std::string_view view() const { return bytes_; }
    std::size_t size() const { return bytes_.size(); }
    /// In order, and apart.
    const std::vector<Span>& spans() const { return spans_; }
    std::size_t memoryBytes() const { return bytes_.size() + spans_.size() * sizeof(Span); }

    Text& operator+=(std::string_view bytes);
    Text& operator+=(const Text& other);
    Text slice(std::size_t begin, std::size_t end) const;
    /// Each character replaced by its result, which keeps its origin.
    Text mapCharacters(const std::function<std::string(char32_t)>& replace) const;

private:
    std::string bytes_;
    std::vector<Span> spans_;
};

/// What Python's `str.isspace` accepts.
bool isPythonSpace(char32_t code);

} // namespace lamella::jinja
