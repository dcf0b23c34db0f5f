#pragma once

#include "conversation/markdown.h"
#include "conversation/turn_text.h"

#include <QFont>
#include <QHash>
#include <QString>

#include <map>
#include <vector>

namespace lamella {

/// `Ids` is `Tokens` with each token's id under it.
enum class ChatView : std::uint8_t { Text, Tokens, Ids };

struct CellFace {
    TextStyle style;
    std::uint8_t pixels = 14;

    bool operator==(const CellFace&) const = default;
};

/// The smallest piece of a turn that a line can hold. A long token takes several, and a character that is
/// split across tokens takes one.
struct Cell {
    QString text;
    /// What a selection copies: `text` before its invisible characters got signs.
    QString source;
    /// In the Ids view.
    QString id;
    float width = 0;
    /// For text with no tokens, the next one.
    std::uint32_t token = 0;
    std::uint32_t tokenCount = 1;
    CellFace face;
    bool mayStartLine = false;
    bool endsLine = false;

    bool operator==(const Cell&) const = default;
};

bool isPlainAscii(const QString& text);
const QFont& cellFont(const CellFace& face);
inline constexpr CellFace idFace{.style = {.isCode = true}, .pixels = 9};
/// Around a token's text in the Tokens view: its chip's padding, and the gap to the next.
inline constexpr float chipSpacing = 5;

/// How many of the `cells` of `former` also begin `block`, when the chat's first `sameTokens` are as they
/// were.
std::size_t lastingCells(const std::vector<Cell>& cells, const TextBlock& former, const TextBlock& block,
                         const TurnText& text, std::size_t sameTokens);

/// Cuts text into cells. It remembers widths, so that a long conversation measures each word once.
class CellCutter {
public:
    /// `firstToken` is the turn's first of content. It goes on from `cells`, which `lastingCells` has
    /// counted.
    std::vector<Cell> cutText(const TurnText& text, const TextBlock& block, std::uint32_t firstToken,
                              std::vector<Cell> cells = {});
    /// Something to click for the markup that closes a turn.
    void addCloser(const Turn& turn, std::vector<Cell>& cells);
    /// From token `first` to the turn's end.
    void addChips(const Transcript& transcript, const Turn& turn, std::size_t first, ChatView view,
                  std::vector<Cell>& cells);

private:
    void addProse(Cell cell, const QString& source, std::vector<Cell>& cells);
    void addPieces(Cell cell, const QString& text, const QString& source, std::vector<Cell>& cells);
    float widthOf(const QString& text, const CellFace& face);

    std::map<const QFont*, QHash<QString, float>> widths_;
};

} // namespace lamella
