#include "chat/cells.h"

#include "shell/theme.h"
#include "text/text_stream.h"
#include "widgets/token_text.h"

#include <QFontMetricsF>
#include <QStringList>

#include <algorithm>

namespace lamella {
namespace {

/// As visibleText, but tabs indent, and the joiners that emoji and some scripts need stay as they are.
QString proseText(const QString& text) {
    if (isPlainAscii(text)) {
        return text;
    }
    QString prose = visibleText(QString(text).remove('\r').replace('\t', "    "));
    for (const QChar joiner : {QChar(0x200C), QChar(0x200D)}) {
        if (text.contains(joiner)) {
            prose.replace(visibleText(joiner), joiner);
        }
    }
    return prose;
}

bool mayBreakBetween(const QString& before, const QString& after) {
    const QChar::Script script = after.front().script();
    return before.back() == ' ' || after.front() == ' ' || script == QChar::Script_Han ||
           script == QChar::Script_Hiragana || script == QChar::Script_Katakana;
}

} // namespace

bool isPlainAscii(const QString& text) {
    return std::ranges::all_of(text, [](QChar c) { return c >= u' ' && c <= u'~'; });
}

QFont cellFont(bool isMarkup) {
    return textFont(isMarkup ? 11 : 14);
}

std::vector<Cell> CellCutter::cut(const Transcript& transcript, const Turn& turn, ChatView view) {
    std::vector<Cell> cells;
    cells.reserve(turn.end - turn.begin);
    if (view == ChatView::Text) {
        addText(transcript, turn, cells);
    } else {
        addChips(transcript, turn, cells);
    }
    return cells;
}

void CellCutter::addText(const Transcript& transcript, const Turn& turn, std::vector<Cell>& cells) {
    TextStream stream;
    auto first = static_cast<std::uint32_t>(turn.contentBegin);
    for (std::uint32_t next = first + 1; next <= turn.contentEnd; ++next) {
        std::string completed = stream.push(transcript.model->tokenizer.piece(transcript.tokens[next - 1]));
        if (next == turn.contentEnd) {
            completed += stream.finish();
        } else if (completed.empty()) {
            continue;
        }
        const QStringList lines = QString::fromStdString(completed).split('\n');
        for (qsizetype index = 0; index < lines.size(); ++index) {
            const bool endsLine = index + 1 < lines.size();
            // A newline takes the room of a space, so that it can be clicked.
            const QString text = proseText(lines[index]) + (endsLine ? " " : "");
            if (!text.isEmpty()) {
                const bool mayStart = cells.empty() || mayBreakBetween(cells.back().text, text);
                addPieces({.token = first, .tokenCount = next - first, .mayStartLine = mayStart}, text,
                          cells);
                cells.back().endsLine = endsLine;
            }
        }
        first = next;
    }
    if (turn.contentEnd < turn.end) {
        const auto closing = static_cast<std::uint32_t>(turn.contentEnd);
        addPieces({.token = closing, .tokenCount = static_cast<std::uint32_t>(turn.end) - closing}, "   ",
                  cells);
    }
}

void CellCutter::addChips(const Transcript& transcript, const Turn& turn, std::vector<Cell>& cells) {
    const Tokenizer& tokenizer = transcript.model->tokenizer;
    for (auto token = static_cast<std::uint32_t>(turn.begin); token < turn.end; ++token) {
        const TokenId id = transcript.tokens[token];
        const bool isMarkup = token < turn.contentBegin || token >= turn.contentEnd;
        const QString piece = QString::fromStdString(tokenizer.displayPiece(id));
        const QString text = isPlainAscii(piece) ? piece : visibleText(piece);
        if (text.isEmpty()) {
            continue;
        }
        const bool mayStart =
            cells.empty() || (isMarkup && piece != "\n") || mayBreakBetween(cells.back().text, text);
        addPieces({.token = token, .isMarkup = isMarkup, .mayStartLine = mayStart}, text, cells);
        cells.back().width += chipSpacing;
        cells.back().endsLine = piece.endsWith('\n');
    }
}

void CellCutter::addPieces(Cell cell, const QString& text, std::vector<Cell>& cells) {
    constexpr qsizetype longestPiece = 14;
    for (qsizetype begin = 0; begin < text.size(); begin += cell.text.size()) {
        const bool splitsCharacter =
            text.size() > begin + longestPiece && text[begin + longestPiece].isLowSurrogate();
        cell.text = text.mid(begin, longestPiece + (splitsCharacter ? 1 : 0));
        cell.width = widthOf(cell.text, cell.isMarkup);
        cells.push_back(cell);
        cell.mayStartLine = false;
    }
}

float CellCutter::widthOf(const QString& text, bool isMarkup) {
    float& width = (isMarkup ? markupWidths_ : textWidths_)[text];
    if (width == 0) {
        width = static_cast<float>(QFontMetricsF(cellFont(isMarkup)).horizontalAdvance(text));
    }
    return width;
}

} // namespace lamella
