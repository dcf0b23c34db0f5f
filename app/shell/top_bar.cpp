#include "shell/top_bar.h"

#include "shell/device_menu.h"
#include "shell/icons.h"
#include "shell/menus.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "widgets/label.h"

#include <QButtonGroup>
#include <QHBoxLayout>
#include <QMenuBar>
#include <QPainter>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolButton>

#include <algorithm>

namespace lamella {
namespace {

/// On each side of the line between the menus and the tabs.
constexpr int dividerGap = 12;

/// Fills a new menu each time, and keeps it within the window.
void openMenuOnClick(QAbstractButton* button, const std::function<void(QMenu&)>& fill) {
    QObject::connect(button, &QAbstractButton::clicked, button, [button, fill] {
        auto* menu = new QMenu(button);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fill(*menu);
        const int room = button->parentWidget()->width() - gridUnit - button->x();
        menu->popup(
            button->mapToGlobal(QPoint(std::min(0, room - menu->sizeHint().width()), button->height() + 4)));
    });
}

QPushButton* menuButton(const QString& name) {
    auto* button = new QPushButton;
    button->setObjectName(name);
    button->setProperty("opensMenu", true);
    return button;
}

} // namespace

TopBar::TopBar(Workbench& bench, const Commands& commands)
    : opener_(bench.opener), model_(menuButton("model")), device_(menuButton("device")),
      tabs_(new QHBoxLayout), pages_(new QButtonGroup(this)) {
    setFixedHeight(48);
    auto* name = new Label("Lamella");
    name->setFont(textFont(16, QFont::Bold));
    auto* menus = new QMenuBar;
    menus->setAccessibleName(tr("Menus"));
    menus->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    addMenus(*menus, commands, bench);
    // Their captions give way in a narrow window.
    model_->setMinimumWidth(120);
    device_->setMinimumWidth(80);
    tabs_->setSpacing(14);
    QToolButton* fold = iconButton("fold", tr("Fold or unfold the chat"));
    QToolButton* options = iconButton("settings", tr("Settings"));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(40, 0, 12, 1);
    layout->setSpacing(4);
    layout->addWidget(name);
    layout->addSpacing(4);
    layout->addWidget(menus, 0, Qt::AlignVCenter);
    layout->addSpacing(2 * dividerGap);
    layout->addLayout(tabs_);
    layout->addStretch();
    layout->addWidget(model_);
    layout->addWidget(device_);
    layout->addSpacing(4);
    layout->addWidget(fold);
    layout->addWidget(options);

    openMenuOnClick(model_, [&](QMenu& menu) { fillModelMenu(menu, commands, bench); });
    openMenuOnClick(device_, [&](QMenu& menu) { fillDeviceMenu(menu, bench.opener); });
    openMenuOnClick(options, [&](QMenu& menu) { fillSettingsMenu(menu, bench); });
    connect(fold, &QToolButton::clicked, this, &TopBar::foldClicked);
    connect(pages_, &QButtonGroup::idClicked, this, &TopBar::pageChosen);
    connect(&opener_, &ModelOpener::changed, this, &TopBar::showModel);
    connect(&opener_, &ModelOpener::placesChanged, this, &TopBar::showModel);
    showModel();
}

QAbstractButton* TopBar::addPage(const QString& name) {
    auto* tab = new TextButton(name, 14);
    tab->setIsTab(true);
    tab->setCheckable(true);
    tab->setChecked(tabs_->count() == 0);
    pages_->addButton(tab, tabs_->count());
    tabs_->addWidget(tab);
    return tab;
}

void TopBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    painter.fillRect(0, height() - 1, width(), 1, theme().line);
    painter.fillRect(tabs_->geometry().left() - dividerGap - 2, 12, 1, height() - 25, theme().line);
    paintLogo(painter, QRectF(15, 13, 18, 20));
}

void TopBar::resizeEvent(QResizeEvent* /*event*/) {
    showModel();
}

void TopBar::showModel() {
    const auto& open = opener_.current();
    if (!open) {
        model_->setText(tr("Open a model"));
        device_->setText(tr("Device"));
        return;
    }
    const QFontMetrics metrics = fontMetrics();
    const QString format = QString::fromStdString(open->model->formatName());
    const QString name = QString::fromStdString(open->model->name);
    // A GGUF file's name usually ends in its format.
    const QString stem = QString(name).remove(QRegularExpression(
        "[-_.: ]" + QRegularExpression::escape(format) + '$', QRegularExpression::CaseInsensitiveOption));
    const QString caption = metrics.elidedText(stem, Qt::ElideMiddle, 300) + " · " + format;
    model_->setText(plainCaption(caption));
    model_->setToolTip(plainTooltip(name + '\n' + QString::fromStdString(open->model->folder.string())));

    const QString exact = opener_.options().exact ? tr(" · Exact") : QString();
    device_->setText(plainCaption(tr("Device: %1").arg(deviceCaption(opener_)) + exact));
    if (sizeHint().width() > width()) {
        device_->setText(plainCaption(briefDeviceCaption(opener_) + exact));
    }
    device_->setToolTip(plainTooltip(deviceDetails(opener_)));
}

} // namespace lamella
