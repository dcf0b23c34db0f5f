#pragma once

#include "engine/transcript.h"

#include <QFont>
#include <QHash>
#include <QString>

#include <vector>

namespace lamella {

enum class ChatView : std::uint8_t { Text, Tokens };

/// The smallest piece of a turn that a line can hold. A long token takes several, and a character that is
/// split across tokens takes one.
struct Cell {
    QString text;
    float width = 0;
    std::uint32_t token = 0;
    std::uint32_t tokenCount = 1;
    bool isMarkup = false;
    bool mayStartLine = false;
    bool endsLine = false;
};

bool isPlainAscii(const QString& text);
QFont cellFont(bool isMarkup);
/// Around a token's text in the Tokens view: its chip's padding, and the gap to the next.
inline constexpr float chipSpacing = 5;

/// Cuts turns into cells. It remembers widths, so that a long conversation measures each word once.
class CellCutter {
public:
    std::vector<Cell> cut(const Transcript& transcript, const Turn& turn, ChatView view);

private:
    void addText(const Transcript& transcript, const Turn& turn, std::vector<Cell>& cells);
    void addChips(const Transcript& transcript, const Turn& turn, std::vector<Cell>& cells);
    void addPieces(Cell cell, const QString& text, std::vector<Cell>& cells);
    float widthOf(const QString& text, bool isMarkup);

    QHash<QString, float> textWidths_;
    QHash<QString, float> markupWidths_;
};

} // namespace lamella
