#include "analysis/needle_grid.h"

#include "base/error.h"
#include "base/units.h"
#include "base/wording.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <set>

namespace lamella {
namespace {

template <class Value, class Parse>
std::vector<Value> parseNeedleList(std::string_view text, const Parse& parse, std::string_view noun,
                                   std::size_t most, const std::string& advice) {
    constexpr std::string_view separators = ", \t\r\n";
    std::set<Value> values;
    for (std::size_t start = 0; (start = text.find_first_not_of(separators, start)) != text.npos;) {
        const std::string_view item = text.substr(start, text.find_first_of(separators, start) - start);
        const std::optional<Value> value = parse(item);
        if (!value) {
            throw Error(Core::tr("'{}' is not a {}.", item, noun), advice);
        }
        values.insert(*value);
        start += item.size();
    }
    if (values.empty() || values.size() > most) {
        throw Error(Core::tr("A needle test takes 1 to {} {}s, not {}.", most, noun, values.size()), advice);
    }
    return {values.begin(), values.end()};
}

} // namespace

std::vector<NeedleCase> NeedleGrid::cases() const {
    std::vector<NeedleCase> all;
    for (const std::uint32_t length : lengths) {
        for (const double depth : depths) {
            for (std::uint32_t trial = 0; trial < trials; ++trial) {
                all.push_back({facts, length, depth, trial});
            }
        }
    }
    return all;
}

std::vector<std::uint32_t> parseNeedleLengths(std::string_view text) {
    const auto parse = [](std::string_view item) -> std::optional<std::uint32_t> {
        const std::uint64_t length = parseCount(item).value_or(0);
        // A leading zero is the tail of a number such as "32,064".
        const bool isLength =
            length >= shortestNeedleLength && length <= longestNeedleLength && item[0] != '0';
        return isLength ? std::optional(static_cast<std::uint32_t>(length)) : std::nullopt;
    };
    return parseNeedleList<std::uint32_t>(
        text, parse, Core::tr("length"), mostNeedleLengths,
        Core::tr("Write lengths from {} to {} with no comma inside them, as in 256, 1024, 4k.",
                 shortestNeedleLength, formatShortCount(longestNeedleLength)));
}

std::vector<double> parseNeedleDepths(std::string_view text) {
    const auto parse = [](std::string_view item) -> std::optional<double> {
        const bool isPercentage = item.ends_with('%');
        const char* end = item.data() + item.size() - (isPercentage ? 1 : 0);
        double depth = 0;
        const std::from_chars_result read = std::from_chars(item.data(), end, depth);
        depth /= isPercentage ? 100 : 1;
        const bool isDepth = read.ec == std::errc() && read.ptr == end && item[0] != '-' && depth <= 1;
        return isDepth ? std::optional(depth) : std::nullopt;
    };
    return parseNeedleList<double>(text, parse, Core::tr("depth"), mostNeedleDepths,
                                   Core::tr("Write depths from 0 to 1, as in 0, 0.5, 1 or 0%, 50%, 100%."));
}

std::vector<std::uint32_t> needleLengthsUpTo(std::uint32_t longest, const ModelSpec& spec) {
    constexpr std::uint32_t shortest = 128;
    std::set<std::uint32_t> lengths{longest};
    for (std::uint32_t length = std::max(shortest, std::bit_ceil(longest) / 32); length < longest;
         length *= 2) {
        lengths.insert(length);
    }
    for (const std::uint32_t length : {spec.trainedContext, spec.trainedContext + spec.trainedContext / 2}) {
        if (length > *lengths.begin() && length < longest) {
            lengths.insert(length);
        }
    }
    return {lengths.begin(), lengths.end()};
}

std::uint32_t needleLengthPastTraining(const ModelSpec& spec) {
    constexpr std::uint32_t least = 2048;
    return std::clamp(2 * spec.trainedContext, least, longestNeedleLength);
}

} // namespace lamella
