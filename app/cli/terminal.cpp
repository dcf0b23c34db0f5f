#include "cli/terminal.h"

#include "base/error.h"
#include "text/text_stream.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace lamella::cli {

std::string printable(std::string_view text) {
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
        shown += letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : std::string(1, letter);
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
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), row[column].size());
        }
    }
    std::string table;
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - row[column].size(), ' ');
            table += (alignment[column] == '>' ? padding + row[column] : row[column] + padding) + "  ";
        }
        table.erase(table.find_last_not_of(' ') + 1);
        table += '\n';
    }
    print(table);
}

} // namespace lamella::cli
