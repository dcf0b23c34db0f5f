#include "base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <span>

namespace lamella {
namespace {

constexpr std::array binaryUnits{ByteUnit{"B", 1},
                                 ByteUnit{"KiB", kibibyte},
                                 ByteUnit{"MiB", mebibyte},
                                 ByteUnit{"GiB", gibibyte},
                                 ByteUnit{"TiB", gibibyte* kibibyte},
                                 ByteUnit{"PiB", gibibyte* mebibyte},
                                 ByteUnit{"EiB", gibibyte* gibibyte}};
constexpr std::array decimalUnits{ByteUnit{"", 1}, ByteUnit{"kB", 1'000}, ByteUnit{"MB", 1'000'000},
                                  ByteUnit{"GB", 1'000'000'000}, ByteUnit{"TB", 1'000'000'000'000}};
constexpr std::array countUnits{ByteUnit{"", 1}, ByteUnit{"K", kibibyte}, ByteUnit{"M", mebibyte}};

std::string_view withoutSpaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<std::uint64_t> parseDigits(std::string_view digits) {
    std::uint64_t value = 0;
    const char* end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data(), end, value);
    return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// A comma anywhere but between groups of three may be a decimal comma, so it is refused.
std::optional<std::uint64_t> parseGrouped(std::string_view text) {
    std::string digits(text);
    const bool grouped = std::erase(digits, ',') > 0;
    const auto value = parseDigits(digits);
    return value && grouped && formatCount(*value) != text ? std::nullopt : value;
}

enum class Remainder : std::uint8_t { Dropped, Refused };

std::optional<std::uint64_t> parseQuantity(std::string_view text, std::span<const ByteUnit> units,
                                           Remainder remainder) {
    text = withoutSpaces(text);
    const std::string_view number = text.substr(0, text.find_first_not_of("0123456789,."));
    const std::string_view suffix = withoutSpaces(text.substr(number.size()));
    const auto unit = std::ranges::find_if(units, [&](const ByteUnit& candidate) {
        return std::ranges::equal(candidate.name, suffix, [](unsigned char a, unsigned char b) {
            return std::tolower(a) == std::tolower(b);
        });
    });
    const std::size_t point = number.find('.');
    const std::string_view decimals = point == std::string_view::npos ? "0" : number.substr(point + 1);
    const auto whole = parseGrouped(number.substr(0, point));
    if (unit == units.end() || !whole || !parseDigits(decimals)) {
        return std::nullopt;
    }
    // Long multiplication from the last digit keeps 0.1 GB exact.
    std::uint64_t part = 0;
    bool exact = true;
    for (const char digit : std::string(decimals.rbegin(), decimals.rend())) {
        part += static_cast<std::uint64_t>(digit - '0') * unit->bytes;
        exact = exact && part % 10 == 0;
        part /= 10;
    }
    // "131.072" is a European 131,072 more often than a fraction of a token or a byte.
    const bool ambiguous = unit->bytes == 1 && point != std::string_view::npos;
    if (ambiguous || (!exact && remainder == Remainder::Refused) ||
        *whole > (UINT64_MAX - part) / unit->bytes) {
        return std::nullopt;
    }
    return *whole * unit->bytes + part;
}

} // namespace

ByteUnit unitFor(std::uint64_t bytes) {
    return *std::find_if(binaryUnits.rbegin(), binaryUnits.rend() - 1,
                         [&](const ByteUnit& unit) { return unit.bytes <= bytes; });
}

std::string formatBytes(std::uint64_t bytes) {
    const ByteUnit unit = unitFor(bytes);
    const double value = static_cast<double>(bytes) / static_cast<double>(unit.bytes);
    std::string figure = fmt::format("{:.{}f}", value, value < 100 ? 2 : 1);
    figure.erase(figure.find_last_not_of('0') + 1);
    if (figure.ends_with('.')) {
        figure.pop_back();
    }
    return fmt::format("{} {}", figure, unit.name);
}

std::string formatCount(std::uint64_t count) {
    return count < 1000 ? std::to_string(count)
                        : fmt::format("{},{:03}", formatCount(count / 1000), count % 1000);
}

std::string formatShortCount(std::uint64_t count) {
    const ByteUnit unit =
        *std::find_if(countUnits.rbegin(), countUnits.rend() - 1,
                      [&](const ByteUnit& each) { return count > 0 && count % each.bytes == 0; });
    return fmt::format("{}{}", formatCount(count / unit.bytes), unit.name);
}

std::string formatPercent(double fraction) {
    if (fraction > 0 && fraction < 0.001) {
        return "<0.1%";
    }
    if (fraction > 0.995 && fraction < 1) {
        return ">99%";
    }
    return fmt::format("{:.{}f}%", fraction * 100, fraction > 0 && fraction < 0.0995 ? 1 : 0);
}

std::string formatRate(double perSecond) {
    return perSecond < 9.95 ? fmt::format("{:.2g}", perSecond) : formatCount(std::llround(perSecond));
}

std::optional<std::uint64_t> parseBytes(std::string_view text) {
    const auto binary = parseQuantity(text, binaryUnits, Remainder::Dropped);
    return binary ? binary : parseQuantity(text, decimalUnits, Remainder::Dropped);
}

std::optional<std::uint64_t> parseCount(std::string_view text) {
    return parseQuantity(text, countUnits, Remainder::Refused);
}

} // namespace lamella
