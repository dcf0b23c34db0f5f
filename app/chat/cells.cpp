#include "chat/cells.h"

#include "shell/theme.h"
#include "text/unicode.h"
#include "widgets/token_text.h"

#include <QFontMetricsF>
#include <QStringList>

#include <algorithm>
#include <span>
#include <tuple>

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

std::uint8_t pixelsOf(const TextBlock& block, const TextStyle& style) {
    if (block.kind == TextBlock::Kind::Heading) {
        return static_cast<std::uint8_t>(std::max(14, 20 - 2 * static_cast<int>(block.level)));
    }
    return style.isCode || block.kind == TextBlock::Kind::TableCell ? 12 : 14;
}

/// Text with no tokens is cut into words, and into single characters where a script has no spaces.
std::size_t wordLength(std::string_view text) {
    const auto isInWord = [](char32_t code) { return code != ' ' && code < 0x2E80; };
    const std::size_t first = std::max<std::size_t>(firstCharacter(text).length, 1);
    return first + leadingBytes(text.substr(first), isInWord);
}

} // namespace

bool isPlainAscii(const QString& text) {
    return std::ranges::all_of(text, [](QChar c) { return c >= u' ' && c <= u'~'; });
}

const QFont& cellFont(const CellFace& face) {
    // Never destroyed, because a font must not outlive the application's font database.
    static auto& fonts = *new std::map<std::tuple<int, bool, bool, bool>, QFont>;
    const TextStyle& style = face.style;
    const std::tuple key(int{face.pixels}, style.isBold, style.isItalic, style.isCode);
    auto found = fonts.find(key);
    if (found == fonts.end()) {
        const QFont::Weight weight = style.isBold ? QFont::DemiBold : QFont::Normal;
        QFont font = style.isCode ? figureFont(face.pixels, weight) : textFont(face.pixels, weight);
        font.setItalic(style.isItalic);
        found = fonts.emplace(key, font).first;
    }
    return found->second;
}

std::size_t lastingCells(const std::vector<Cell>& cells, const TextBlock& former, const TextBlock& block,
                         const TurnText& text, std::size_t sameTokens) {
    if (former.kind != block.kind || former.level != block.level) {
        return 0;
    }
    const auto sameRuns =
        static_cast<std::size_t>(std::ranges::mismatch(former.runs, block.runs).in1 - former.runs.begin());
    for (std::size_t index = std::min({sameRuns + 1, former.runs.size(), block.runs.size()}); index-- > 0;) {
        const TextRun& was = former.runs[index];
        const TextRun& run = block.runs[index];
        if (!was.isVerbatim || !run.isVerbatim || was.offset != run.offset || was.style != run.style) {
            continue;
        }
        // Only a token that ends inside a run tells where to go on: one at its end may be shared with the
        // next.
        const std::size_t end =
            run.offset + (std::ranges::mismatch(was.text, run.text).in1 - was.text.begin());
        const auto next = std::ranges::partition_point(text.spans, [&](const TokenSpan& span) {
            return span.bytes.end < end && span.token + span.tokenCount < sameTokens;
        });
        if (next != text.spans.begin() && (next - 1)->bytes.end > run.offset) {
            const std::uint32_t token = (next - 1)->token;
            const auto after = std::ranges::upper_bound(cells, token, {}, &Cell::token);
            const bool hasCell =
                after != cells.begin() && (after - 1)->token == token && (after - 1)->tokenCount > 0;
            return hasCell ? static_cast<std::size_t>(after - cells.begin()) : 0;
        }
    }
    return 0;
}

std::vector<Cell> CellCutter::cutText(const TurnText& text, const TextBlock& block, std::uint32_t firstToken,
                                      std::vector<Cell> cells) {
    const std::size_t done =
        cells.empty()
            ? 0
            : std::ranges::lower_bound(text.spans, cells.back().token, {}, &TokenSpan::token)->bytes.end;
    const auto first = std::ranges::find_if(block.runs, [done](const TextRun& run) {
        return done == 0 || (run.isVerbatim && run.offset + run.text.size() > done);
    });
    for (const TextRun& run : std::span(first, block.runs.end())) {
        const std::size_t begin = std::max(done, run.offset);
        auto span = std::ranges::partition_point(
            text.spans, [&](const TokenSpan& candidate) { return candidate.bytes.end <= begin; });
        for (std::string_view rest = std::string_view(run.text).substr(begin - run.offset); !rest.empty();) {
            const std::size_t offset = run.offset + run.text.size() - rest.size();
            Cell cell{.face = {run.style, pixelsOf(block, run.style)}};
            std::size_t length = rest.size();
            if (span != text.spans.end() && span->bytes.begin <= offset) {
                cell.token = span->token;
                cell.tokenCount = span->tokenCount;
                length = std::min(length, span->bytes.end - offset);
                ++span;
            } else {
                cell.token =
                    span == text.spans.begin() ? firstToken : (span - 1)->token + (span - 1)->tokenCount;
                cell.tokenCount = 0;
                length =
                    wordLength(span == text.spans.end() ? rest : rest.substr(0, span->bytes.begin - offset));
            }
            length = run.isVerbatim ? length : rest.size();
            addProse(cell, QString::fromUtf8(rest.data(), static_cast<qsizetype>(length)), cells);
            rest.remove_prefix(length);
        }
    }
    return cells;
}

void CellCutter::addCloser(const Turn& turn, std::vector<Cell>& cells) {
    if (!cells.empty() && cells.back().face.style.isCode) {
        cells.back().endsLine = false;
    }
    addPieces({.token = static_cast<std::uint32_t>(turn.contentEnd),
               .tokenCount = static_cast<std::uint32_t>(turn.end - turn.contentEnd),
               .mayStartLine = true},
              "   ", {}, cells);
}

void CellCutter::addChips(const Transcript& transcript, const Turn& turn, std::size_t first, ChatView view,
                          std::vector<Cell>& cells) {
    const Tokenizer& tokenizer = transcript.model->tokenizer;
    for (auto token = static_cast<std::uint32_t>(first); token < turn.end; ++token) {
        const TokenId id = transcript.tokens[token];
        const bool isMarkup = token < turn.contentBegin || token >= turn.contentEnd;
        const QString piece = QString::fromStdString(tokenizer.displayPiece(id));
        const QString text = isPlainAscii(piece) ? piece : visibleText(piece);
        const bool mayStart = cells.empty() || (isMarkup && piece != "\n") || view == ChatView::Ids ||
                              mayBreakBetween(cells.back().text, text);
        const std::size_t firstCell = cells.size();
        const CellFace face{{.isQuiet = isMarkup}, static_cast<std::uint8_t>(isMarkup ? 11 : 14)};
        addPieces({.token = token, .face = face, .mayStartLine = mayStart}, text, piece, cells);
        if (view == ChatView::Ids) {
            Cell& cell = cells[firstCell];
            cell.id = QString::number(id);
            cell.width = std::max(cell.width, widthOf(cell.id, idFace));
        }
        cells.back().width += chipSpacing;
        cells.back().endsLine = piece.endsWith('\n');
    }
}

void CellCutter::addProse(Cell cell, const QString& source, std::vector<Cell>& cells) {
    const QStringList lines = source.split('\n');
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const bool endsLine = index + 1 < lines.size();
        // A newline takes the room of a space, so that it can be clicked.
        const QString text = proseText(lines[index]) + (endsLine ? " " : "");
        if (!text.isEmpty()) {
            cell.mayStartLine = cells.empty() || mayBreakBetween(cells.back().text, text);
            addPieces(cell, text, endsLine ? lines[index] + '\n' : lines[index], cells);
            cells.back().endsLine = endsLine;
        }
    }
}

void CellCutter::addPieces(Cell cell, const QString& text, const QString& source, std::vector<Cell>& cells) {
    const qsizetype longestPiece = cell.face.pixels > 14 ? 10 : 14;
    for (qsizetype begin = 0; begin < text.size(); begin += cell.text.size()) {
        const bool splitsCharacter =
            text.size() > begin + longestPiece && text[begin + longestPiece].isLowSurrogate();
        cell.text = text.mid(begin, longestPiece + (splitsCharacter ? 1 : 0));
        if (source.size() == text.size()) {
            cell.source = source.mid(begin, cell.text.size());
        } else {
            cell.source = begin == 0 ? source : QString();
        }
        cell.width = widthOf(cell.text, cell.face);
        cells.push_back(cell);
        cell.mayStartLine = false;
    }
}

float CellCutter::widthOf(const QString& text, const CellFace& face) {
    const QFont& font = cellFont(face);
    float& width = widths_[&font][text];
    if (width == 0) {
        width = static_cast<float>(QFontMetricsF(font).horizontalAdvance(text));
    }
    return width;
}

} // namespace lamella
