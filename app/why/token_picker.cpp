#include "why/token_picker.h"

#include "analysis/vocabulary_reading.h"
#include "block/prediction_text.h"
#include "widgets/token_text.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStyleOption>
#include <QStylePainter>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace lamella {
namespace {

class TokenPopup : public QWidget {
public:
    TokenPopup(QWidget& anchor, std::shared_ptr<const Inspection> inspection, std::optional<TokenId> target,
               const std::function<void(std::optional<TokenId>)>& picked)
        : QWidget(&anchor, Qt::Popup), inspection_(std::move(inspection)), target_(target) {
        setAttribute(Qt::WA_DeleteOnClose);
        field_->setObjectName("tokenSearch");
        field_->setPlaceholderText(QObject::tr("Search the vocabulary"));
        field_->setAccessibleName(field_->placeholderText());
        list_->setObjectName("tokenChoices");
        list_->setAccessibleName(anchor.toolTip());
        list_->setColumnCount(2);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFrameShape(QFrame::NoFrame);
        list_->viewport()->setAutoFillBackground(false);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(8, 8, 8, 8);
        column->addWidget(field_);
        column->addWidget(list_);
        const auto choose = [this, picked] {
            if (const QTreeWidgetItem* item = list_->currentItem()) {
                const QVariant id = item->data(0, Qt::UserRole);
                close();
                picked(id.isValid() ? std::optional<TokenId>(id.toUInt()) : std::nullopt);
            }
        };
        connect(field_, &QLineEdit::textChanged, this, [this] { fill(); });
        connect(field_, &QLineEdit::returnPressed, this, choose);
        connect(list_, &QTreeWidget::itemClicked, this, choose);
        fill();
        resize(270, 320);
        field_->setFocus();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStylePainter painter(this);
        QStyleOption panel;
        panel.initFrom(this);
        painter.drawPrimitive(QStyle::PE_PanelMenu, panel);
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) {
            QWidget::keyPressEvent(event);
        } else if (QTreeWidgetItem* next = list_->topLevelItem(list_->currentIndex().row() +
                                                               (event->key() == Qt::Key_Up ? -1 : 1))) {
            list_->setCurrentItem(next);
        }
    }

private:
    void fill() {
        constexpr std::size_t mostListed = 40;
        const Model& model = *inspection_->model;
        const std::span<const float> logits = inspection_->trace.at(Tap::Logits).values;
        list_->clear();
        if (target_ && field_->text().isEmpty()) {
            new QTreeWidgetItem(list_, {QObject::tr("No comparison")});
        }
        Tokens ids;
        for (const RankedToken& token :
             tokensContaining(model, logits, field_->text().toStdString(), mostListed)) {
            if (token.id != target_) {
                ids.push_back(token.id);
            }
        }
        for (const Candidate& candidate : chancesOf(logits, ids)) {
            auto* item = new QTreeWidgetItem(
                list_, {quotedToken(model.tokenizer, candidate.id), chanceText(candidate)});
            item->setData(0, Qt::UserRole, candidate.id);
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        }
        list_->setCurrentItem(list_->topLevelItem(0));
    }

    std::shared_ptr<const Inspection> inspection_;
    std::optional<TokenId> target_;
    QLineEdit* field_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
};

} // namespace

void pickToken(QWidget& anchor, const std::shared_ptr<const Inspection>& inspection,
               std::optional<TokenId> target, const std::function<void(std::optional<TokenId>)>& picked) {
    auto* popup = new TokenPopup(anchor, inspection, target, picked);
    popup->move(anchor.mapToGlobal(QPoint(0, anchor.height() + 4)));
    popup->show();
}

} // namespace lamella
