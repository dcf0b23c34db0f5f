#include "memory/fit_map.h"

#include "memory/captions.h"
#include "shell/theme.h"
#include "widgets/card.h"
#include "widgets/key_cursor.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace lamella {
namespace {

QString describeFit(const FitCell& cell) {
    return (cell.fits ? MemoryText::tr("%1 of %2: %3, fits") : MemoryText::tr("%1 of %2: %3, does not fit"))
        .arg(chatsCaption(cell.chats), tokensCaption(cell.context), bytesText(cell.totalBytes));
}

} // namespace

FitMap::FitMap() {
    setObjectName("fitMap");
    setAccessibleName(MemoryText::tr("What fits"));
    setAttribute(Qt::WA_Hover);
    setMinimumSize(290, 180);
    new KeyCursor(*this, [this] {
        std::vector<Sketch::Spot> parts;
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            for (std::size_t column = 0; column < rows_[row].size(); ++column) {
                const FitCell cell = rows_[row][column];
                Hint hint{cellBox(row, column), describeFit(cell),
                          [this, cell] { onPick(cell.context, cell.chats); }};
                parts.push_back({hint.box, [hint](QPointF) { return hint; }});
            }
        }
        return parts;
    });
}

void FitMap::setOutlook(const MemoryOutlook& outlook) {
    rows_ = outlook.fitMap;
    load_ = outlook.scenario.load;
    usableBytes_ = outlook.scenario.budget.usableBytes();
    perGpu_ = outlook.footprint.gpus.size() > 1;
    QStringList cells;
    for (const auto& row : rows_) {
        for (const FitCell& cell : row) {
            cells << describeFit(cell);
        }
    }
    setAccessibleDescription(cells.join('\n'));
    update();
}

QRectF FitMap::cellBox(std::size_t row, std::size_t column) const {
    const QRectF grid = QRectF(rect()).adjusted(40, 38, -13, -26);
    const QSizeF pitch(grid.width() / rows_.front().size(), grid.height() / rows_.size());
    return {{grid.left() + column * pitch.width(), grid.bottom() - (row + 1) * pitch.height()}, pitch};
}

const FitCell* FitMap::cellAt(QPointF point) const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        for (std::size_t column = 0; column < rows_[row].size(); ++column) {
            if (cellBox(row, column).contains(point)) {
                return &rows_[row][column];
            }
        }
    }
    return nullptr;
}

bool FitMap::event(QEvent* event) {
    if (event->type() == QEvent::HoverMove || event->type() == QEvent::HoverLeave) {
        pointer_ = static_cast<QHoverEvent*>(event)->position();
        setCursor(cellAt(pointer_) != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
        update();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const FitCell* cell = cellAt(help->pos());
        QToolTip::showText(help->globalPos(), cell != nullptr ? describeFit(*cell) : QString(), this);
        return true;
    }
    return QWidget::event(event);
}

void FitMap::mousePressEvent(QMouseEvent* event) {
    if (const FitCell* cell = cellAt(event->position());
        cell != nullptr && event->button() == Qt::LeftButton) {
        onPick(cell->context, cell->chats);
    }
}

void FitMap::paintCell(QPainter& painter, const QRectF& box, const FitCell& cell,
                       const ByteUnit& unit) const {
    const QColor fill = cell.fits ? blend(theme().panel, theme().value, 0.32) : theme().card;
    const QRectF face = box.adjusted(1, 1, -1, -1);
    fillRounded(painter, face, box.contains(pointer_) ? blend(fill, theme().text, 0.12) : fill);
    if (cell.context == load_.context && cell.chats == load_.chats) {
        painter.setPen(QPen(theme().accent, 2));
        painter.drawRoundedRect(face, 4, 4);
    }
    const double figure = static_cast<double>(cell.totalBytes) / static_cast<double>(unit.bytes);
    drawCaption(painter, face.adjusted(2, 0, -2, 0),
                QString::number(figure, 'f',
                                figure < 10    ? 2
                                : figure < 100 ? 1
                                               : 0),
                textFont(11, cell.fits ? QFont::DemiBold : QFont::Normal),
                cell.fits ? theme().text : theme().quiet, Qt::AlignHCenter);
}

void FitMap::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintCard(painter, rect());
    if (rows_.empty()) {
        return;
    }
    // The largest figure has four digits, or five where that keeps those near the budget readable.
    const std::uint64_t largest = rows_.back().back().totalBytes;
    const ByteUnit unit = unitFor(std::clamp(usableBytes_, largest / 97, largest / 9));
    const QRectF header(16, 12, width() - 32, 20);
    drawCaption(painter, header, accessibleName(), textFont(13, QFont::DemiBold), theme().text);
    drawCaption(painter, header,
                (perGpu_ ? MemoryText::tr("%1 each, by chats and context")
                         : MemoryText::tr("%1, by chats and context"))
                    .arg(QString::fromStdString(std::string(unit.name))),
                textFont(11), theme().quiet, Qt::AlignRight);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        const QRectF first = cellBox(row, 0);
        drawCaption(painter, {4, first.top(), first.left() - 10, first.height()},
                    shortCountCaption(rows_[row].front().chats), textFont(11), theme().quiet, Qt::AlignRight);
        for (std::size_t column = 0; column < rows_[row].size(); ++column) {
            paintCell(painter, cellBox(row, column), rows_[row][column], unit);
        }
    }
    for (std::size_t column = 0; column < rows_.front().size(); ++column) {
        const QRectF lowest = cellBox(0, column);
        drawCaption(painter, {lowest.left(), lowest.bottom() + 2, lowest.width(), 16},
                    shortCountCaption(rows_.front()[column].context), textFont(11), theme().quiet,
                    Qt::AlignHCenter);
    }
}

} // namespace lamella
