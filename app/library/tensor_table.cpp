#include "library/tensor_table.h"

#include "library/share_bars.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>

#include <array>

namespace lamella {

class TensorRows : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Name, Shape, Type, Size, ColumnCount };
    static constexpr int sortRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    void setCard(const std::shared_ptr<const ModelCard>& card) {
        beginResetModel();
        card_ = card;
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return card_ && !parent.isValid() ? static_cast<int>(card_->weights.size()) : 0;
    }

    int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : ColumnCount; }

    QVariant headerData(int column, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || column < 0 || column >= ColumnCount) {
            return {};
        }
        const std::array names{ShareBars::tr("Name"), ShareBars::tr("Shape"), ShareBars::tr("Format"),
                               ShareBars::tr("Size")};
        if (role == Qt::TextAlignmentRole) {
            return alignmentOf(column);
        }
        return role == Qt::DisplayRole ? names.at(static_cast<std::size_t>(column)) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const auto row = static_cast<std::size_t>(index.row());
        if (role == Qt::TextAlignmentRole) {
            return alignmentOf(index.column());
        }
        if (role == Qt::DisplayRole) {
            return textOf(row, index.column());
        }
        if (role == Qt::ToolTipRole) {
            return plainTooltip(textOf(row, Name));
        }
        const Weight& weight = card_->weights.at(row);
        const std::array<std::uint64_t, ColumnCount> ranks{
            row, parametersOf(weight), static_cast<std::uint64_t>(weight.type), weight.bytes()};
        return role == sortRole ? qulonglong{ranks.at(static_cast<std::size_t>(index.column()))} : QVariant();
    }

private:
    static int alignmentOf(int column) {
        return (Qt::AlignVCenter | (column == Name ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    }

    QString textOf(std::size_t row, int column) const {
        const Weight& weight = card_->weights.at(row);
        switch (column) {
        case Name:
            return QString::fromStdString(card_->names.at(row));
        case Shape:
            return weight.isVector ? QString::number(weight.columns)
                                   : QString("%1×%2").arg(weight.rows).arg(weight.columns);
        case Type:
            return formatText(weight.type);
        default:
            return bytesText(weight.bytes());
        }
    }

    std::shared_ptr<const ModelCard> card_;
};

TensorTable::TensorTable(QWidget* parent)
    : QTreeView(parent), rows_(new TensorRows(this)), shown_(new QSortFilterProxyModel(this)) {
    setObjectName("tensors");
    setAccessibleName(ShareBars::tr("Tensors"));
    shown_->setSourceModel(rows_);
    shown_->setSortRole(TensorRows::sortRole);
    shown_->setFilterKeyColumn(-1);
    shown_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setModel(shown_);
    setFont(figureFont(11));
    setFrameShape(NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setTextElideMode(Qt::ElideLeft);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAutoFillBackground(false);
    header()->setFont(textFont(11));
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setSectionResizeMode(TensorRows::Name, QHeaderView::Stretch);
    header()->resizeSection(TensorRows::Shape, 88);
    header()->resizeSection(TensorRows::Type, 52);
    header()->resizeSection(TensorRows::Size, 74);
    sortByColumn(TensorRows::Name, Qt::AscendingOrder);
    setSortingEnabled(true);
}

void TensorTable::setCard(const std::shared_ptr<const ModelCard>& card) {
    rows_->setCard(card);
}

void TensorTable::setFilter(const QString& text) {
    shown_->setFilterFixedString(text.trimmed());
}

} // namespace lamella
