#include "chat/notice_card.h"

#include "chat/growing_text.h"
#include "shell/icons.h"
#include "shell/theme.h"
#include "widgets/label.h"
#include "widgets/screen_reader.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace lamella {

NoticeCard::NoticeCard(Kind kind, QWidget* parent)
    : QWidget(parent), kind_(kind), title_(new Label({}, Label::Role::Heading)),
      text_(new GrowingText(10, true)), choices_(new QHBoxLayout) {
    title_->setElided(true);
    text_->setFont(textFont(12));
    auto* head = new QHBoxLayout;
    head->addWidget(title_, 1);
    if (kind == Kind::Message) {
        QToolButton* dismiss = iconButton("close", tr("Dismiss"));
        head->addWidget(dismiss);
        connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    }
    auto* foot = new QHBoxLayout;
    foot->addLayout(choices_);
    foot->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(13, kind == Kind::Work ? 26 : 6, 6, 12);
    layout->addLayout(head);
    layout->addWidget(text_);
    layout->addLayout(foot);
    hide();
}

void NoticeCard::present(const Notice& notice) {
    isProblem_ = notice.isProblem;
    fraction_ = 0;
    setTexts(notice.title, notice.text);
    while (const std::unique_ptr<QLayoutItem> item{choices_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    for (const Notice::Choice& choice : notice.choices) {
        auto* button = new QPushButton(plainCaption(choice.caption));
        button->setProperty("primary", isProblem_ && choices_->count() == 0);
        choices_->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, act = choice.act] {
            hide();
            act();
        });
    }
    show();
    announce(*this, notice.title + '\n' + notice.text);
}

void NoticeCard::setProgress(const QString& title, const QString& text, double fraction) {
    fraction_ = fraction;
    setTexts(title, text);
}

void NoticeCard::setTexts(const QString& title, const QString& text) {
    title_->setText(title);
    text_->setPlainText(text);
    text_->setVisible(!text.isEmpty());
    setAccessibleName(title);
    setAccessibleDescription(text);
    update();
}

void NoticeCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(isProblem_ ? theme().accent : theme().line);
    painter.setBrush(blend(theme().card, theme().accent, isProblem_ ? 0.06 : 0));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
    if (kind_ == Kind::Work) {
        const QRectF track(14, 13, width() - 28, 5);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().line);
        painter.drawRoundedRect(track, 2.5, 2.5);
        painter.setBrush(theme().accent);
        painter.drawRoundedRect(track.adjusted(0, 0, (fraction_ - 1) * track.width(), 0), 2.5, 2.5);
    }
}

} // namespace lamella
