#include "library/entry_delegate.h"

#include "library/entry_captions.h"
#include "shell/flat_parts.h"
#include "shell/theme.h"
#include "widgets/elided_text.h"
#include "wording/core_text.h"

#include <QPainter>

namespace lamella {
namespace {

constexpr int entryRowHeight = 76;
constexpr int entryRowInset = 12;

struct RowTexts {
    QString about;
    QString facts;
    /// At the right, under the button.
    QString verdict;
    QColor verdictColor;
};

RowTexts rowTextsOf(const Library& library, const LibraryEntry& entry) {
    RowTexts texts{entry.recommendation != nullptr ? coreText(entry.recommendation->merit) : sourceOf(entry),
                   factsOf(entry)};
    if (const Download* download = library.downloadOf(entry)) {
        texts.facts = progressText(*download);
    } else if (!entry.model.problem.empty()) {
        texts.verdict = Library::tr("Cannot run");
        texts.verdictColor = theme().key;
    } else if (const MachineFit* fit = library.fitOf(entry)) {
        texts.verdict = verdictOf(*fit);
        texts.verdictColor = colorOf(*fit);
    }
    return texts;
}

} // namespace

EntryDelegate::EntryDelegate(const Library& library, const std::vector<LibraryEntry>& entries,
                             QObject* parent)
    : QAbstractItemDelegate(parent), library_(library), entries_(entries) {}

QRect EntryDelegate::buttonIn(const QRect& row) {
    constexpr QSize size(84, 26);
    return {QPoint(row.right() - gridUnit - size.width(), row.top() + 6), size};
}

QSize EntryDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return {0, entryRowHeight};
}

void EntryDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
    const LibraryEntry& entry = entries_.at(static_cast<std::size_t>(index.row()));
    const QRect row = option.rect;
    painter->save();
    const bool isChosen = inState(&option, QStyle::State_Selected);
    if (isChosen || inState(&option, QStyle::State_MouseOver)) {
        const QColor edge = inState(&option, QStyle::State_HasFocus) ? theme().accent : theme().line;
        drawControlBox(painter, row.adjusted(0, 0, 0, -2), theme().card, isChosen ? edge : theme().card, 8);
    }

    const EntryAction action = library_.actionOf(entry);
    const QRect button = buttonIn(row);
    if (action != EntryAction::None) {
        drawControlBox(painter, button, blend(theme().card, theme().line, 0.45), theme().line);
    }
    painter->setFont(textFont(12, QFont::Medium));
    painter->setPen(action == EntryAction::None ? theme().accent : theme().text);
    painter->drawText(button, Qt::AlignCenter, captionOf(action));

    const RowTexts texts = rowTextsOf(library_, entry);
    const int left = row.left() + entryRowInset;
    const QRect title(left, button.top(), button.left() - left - gridUnit, button.height());
    const QRect about(left, row.top() + 32, button.right() - left, 17);
    const QRect facts = about.translated(0, about.height());
    const QFont verdictFont = textFont(12, QFont::Medium);
    const int verdictWidth = QFontMetrics(verdictFont).horizontalAdvance(texts.verdict) + 2;
    drawElidedText(*painter, title, titleOf(entry), textFont(14, QFont::DemiBold),
                   entry.model.problem.empty() ? theme().text : theme().quiet, Qt::ElideMiddle);
    drawElidedText(*painter, about, texts.about, textFont(12), theme().quiet);
    drawElidedText(*painter, facts.adjusted(0, 0, -verdictWidth, 0), texts.facts, figureFont(11),
                   theme().quiet);
    drawElidedText(*painter, facts.adjusted(facts.width() - verdictWidth, 0, 0, 0), texts.verdict,
                   verdictFont, texts.verdictColor);
    if (const Download* download = library_.downloadOf(entry)) {
        paintDownloadBar(*painter, QRectF(left, facts.bottom() + 2, facts.width(), 3), *download);
    }
    painter->restore();
}

QString describeRow(const Library& library, const LibraryEntry& entry) {
    const RowTexts texts = rowTextsOf(library, entry);
    QStringList parts{texts.about, texts.facts, texts.verdict, captionOf(library.actionOf(entry))};
    parts.removeAll(QString());
    return parts.join('\n');
}

void paintDownloadBar(QPainter& painter, const QRectF& track, const Download& download) {
    const double radius = track.height() / 2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(theme().line, theme().neutral, 0.3));
    painter.drawRoundedRect(track, radius, radius);
    painter.setBrush(download.isRunning ? theme().accent : theme().quiet);
    painter.drawRoundedRect(track.adjusted(0, 0, (download.fraction() - 1) * track.width(), 0), radius,
                            radius);
    painter.restore();
}

} // namespace lamella
