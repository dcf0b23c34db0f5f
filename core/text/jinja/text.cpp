#include "text/jinja/text.h"

#include "text/jinja/fault.h"
#include "text/unicode.h"

#include <algorithm>

namespace lamella::jinja {

Text& Text::operator+=(std::string_view bytes) {
    requireBytes(memoryBytes() + bytes.size());
    bytes_ += bytes;
    return *this;
}

Text& Text::operator+=(const Text& other) {
    requireBytes(memoryBytes() + other.memoryBytes());
    for (const Span& span : other.spans_) {
        if (!spans_.empty() && spans_.back().origin == span.origin &&
            spans_.back().end == size() + span.begin) {
            spans_.back().end = size() + span.end;
        } else {
            spans_.push_back({size() + span.begin, size() + span.end, span.origin});
        }
    }
    bytes_ += other.bytes_;
    return *this;
}

Text Text::slice(std::size_t begin, std::size_t end) const {
    Text result(view().substr(begin, end - begin));
    for (auto span = std::ranges::lower_bound(spans_, begin, {}, &Span::end);
         span != spans_.end() && span->begin <= end; ++span) {
        const Span part{std::max(span->begin, begin) - begin, std::min(span->end, end) - begin, span->origin};
        if (part.begin < part.end || span->begin == span->end || begin == end) {
            result.spans_.push_back(part);
        }
    }
    return result;
}

Text Text::mapCharacters(const std::function<std::string(char32_t)>& replace) const {
    Text result;
    std::size_t done = 0;
    const auto mapUpTo = [&](std::size_t end) {
        while (done < end) {
            const Character character = firstCharacter(view().substr(done));
            result += replace(character.code);
            done += character.length;
        }
        return result.size();
    };
    for (const Span& span : spans_) {
        const std::size_t begin = mapUpTo(span.begin);
        const std::size_t end = mapUpTo(span.end);
        result.spans_.push_back({begin, end, span.origin});
    }
    mapUpTo(size());
    return result;
}

bool isPythonSpace(char32_t code) {
    return isSpace(code) || (code >= 0x1c && code <= 0x1f);
}

} // namespace lamella::jinja
