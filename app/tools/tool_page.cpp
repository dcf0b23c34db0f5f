#include "tools/tool_page.h"

#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QStackedWidget>

namespace lamella {

ToolPage::ToolPage(QWidget* parent)
    : QWidget(parent), buttons_(new QButtonGroup(this)), names_(new QHBoxLayout), corners_(new QHBoxLayout),
      question_(new Label({}, Label::Role::Quiet)), tools_(new QStackedWidget) {
    names_->setSpacing(6);
    question_->setElided(true);
    question_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    row->addLayout(names_);
    row->addWidget(question_, 1);
    row->addLayout(corners_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 6, 12, 12);
    column->setSpacing(gridUnit);
    column->addLayout(row);
    column->addWidget(tools_, 1);
}

void ToolPage::addTool(const QString& name, const QString& caption, const QString& question, QWidget* tool,
                       QWidget* corner) {
    auto* button = new TextButton(caption, 13);
    button->setObjectName(name + "Tab");
    button->setIsTab(true);
    button->setCheckable(true);
    button->setFixedHeight(34);
    buttons_->addButton(button);
    names_->addWidget(button);
    tools_->addWidget(tool);
    if (corner != nullptr) {
        corners_->addWidget(corner);
        corner->hide();
        connect(button, &QAbstractButton::toggled, corner, &QWidget::setVisible);
    }
    connect(button, &QAbstractButton::toggled, this, [=, this](bool isChosen) {
        if (isChosen) {
            question_->setText(question);
            tools_->setCurrentWidget(tool);
            emit toolShown(name);
        }
    });
    button->setChecked(tools_->count() == 1);
}

void ToolPage::showTool(const QString& name) {
    findChild<QAbstractButton*>(name + "Tab", Qt::FindDirectChildrenOnly)->setChecked(true);
}

QWidget* ToolPage::currentTool() const {
    return tools_->currentWidget();
}

} // namespace lamella
