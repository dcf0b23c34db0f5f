#include "analysis/csv_table.h"

#include "base/whole_file.h"

#include <fmt/ranges.h>

#include <ostream>
#include <stdexcept>

namespace lamella {
namespace {

/// A spreadsheet may trim the spaces before a sign, and a token often starts with one.
bool startsLikeFormula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string_view::npos && text.find_first_of("=+-@\t\r\n") == first;
}

} // namespace

CsvCell::CsvCell(std::string_view text) : field_(startsLikeFormula(text) ? "\"'" : "\"") {
    for (const char letter : text) {
        field_.append(letter == '"' ? 2 : 1, letter);
    }
    field_ += '"';
}

CsvTable::CsvTable(const std::vector<std::string>& columns)
    : columns_(columns.size()), text_(fmt::format("{}\r\n", fmt::join(columns, ","))) {}

void CsvTable::add(const std::vector<CsvCell>& row) {
    if (row.size() != columns_) {
        throw std::logic_error("a row needs one cell for each column");
    }
    for (std::size_t column = 0; column < columns_; ++column) {
        text_.append(row[column].field()).append(column + 1 < columns_ ? "," : "\r\n");
    }
}

void CsvTable::save(const std::filesystem::path& path) const {
    writeWholeFile(path, [this](std::ostream& stream) { stream << text_; });
}

} // namespace lamella
