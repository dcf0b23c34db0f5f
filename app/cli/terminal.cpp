#include "cli/terminal.h"

#include "base/error.h"
#include "text/text_stream.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace lamella::cli {
namespace {

bool isPlainAscii(std::string_view text) {
    const auto isOther = [](char letter) { return (letter < ' ' || letter > '~') && letter != '\n'; };
    return std::none_of(text.begin(), text.end(), isOther);
}

/// On a terminal, where a Chinese character takes two.
std::size_t columnsOf(const std::string& cell) {
    if (isPlainAscii(cell)) {
        return cell.size();
    }
    // No character is wider than its bytes, so fmt's padding is the difference.
    const std::string shown = printable(cell);
    return 2 * shown.size() - fmt::formatted_size("{:<{}}", shown, shown.size());
}

} // namespace

std::string printable(std::string_view text) {
    if (isPlainAscii(text)) {
        return std::string(text);
    }
    TextStream stream;
    std::string valid = stream.push(text);
    valid += stream.finish();
    std::string shown;
    for (std::size_t index = 0; index < valid.size(); ++index) {
        const auto byte = static_cast<unsigned char>(valid[index]);
        // U+0080 to U+009F are controls too: U+009B opens an escape sequence.
        const bool wideControl = byte == 0xc2 && static_cast<unsigned char>(valid[index + 1]) < 0xa0;
        if (wideControl || byte == 0x7f || (byte < 0x20 && byte != '\n' && byte != '\t')) {
            index += wideControl ? 1 : 0;
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(valid[index]));
        } else {
            shown += valid[index];
        }
    }
    return shown;
}

std::string quotedPiece(std::string_view piece) {
    std::string shown = "\"";
    for (const char letter : piece) {
        shown += letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : std::string_view(&letter, 1);
    }
    return shown + '"';
}

void print(std::string_view text) {
    if (std::fputs(printable(text).c_str(), stdout) == EOF || std::fflush(stdout) == EOF) {
        throw Error(
            fmt::format("Standard output cannot be written ({}).", std::generic_category().message(errno)));
    }
}

void note(std::string_view text) {
    std::fputs((printable(text) + '\n').c_str(), stderr);
}

void printTable(std::string_view alignment, const std::vector<Row>& rows) {
    printTable(alignment, rows.size(), [&](std::size_t index) { return rows[index]; });
}

void printTable(std::string_view alignment, std::size_t count, const std::function<Row(std::size_t)>& rowAt) {
    std::vector<std::size_t> widths(alignment.size());
    for (std::size_t index = 0; index < count; ++index) {
        const Row row = rowAt(index);
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), columnsOf(row[column]));
        }
    }
    constexpr std::size_t bytesAtOnce = 1U << 16U;
    std::string lines;
    for (std::size_t index = 0; index < count; ++index) {
        const Row row = rowAt(index);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::size_t padding = widths[column] - columnsOf(row[column]);
            const std::size_t before = alignment[column] == '>' ? padding : 0;
            lines.append(before, ' ').append(row[column]).append(padding - before + 2, ' ');
        }
        lines.erase(lines.find_last_not_of(' ') + 1) += '\n';
        if (lines.size() >= bytesAtOnce) {
            print(std::exchange(lines, {}));
        }
    }
    print(lines);
}

} // namespace lamella::cli
