#include "chat/tint_row.h"

#include "shell/text_button.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "widgets/canvas.h"
#include "widgets/head_badges.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QMenu>
#include <QPainter>
#include <QSettings>

#include <algorithm>

namespace lamella {
namespace {

/// In the settings file, in the order of TintKind.
const QStringList tintNames{"attention", "probability", "entropy", "none"};

Canvas* selectedHeadBadges(const Workbench& bench) {
    auto* badges = new Canvas("tintBadges", [&bench](Sketch& sketch, QRectF area) {
        sketch.painter.fillRect(area, theme().panel);
        if (const SharedTranscript& chat = bench.conversation.transcript()) {
            const auto scores = bench.headRoles.of(*chat->model);
            HeadBadges{scores.get(), bench.selection.layer(), bench.selection.head()}.take(sketch, area);
        }
    });
    badges->setAccessibleName(TintRow::tr("The kind of head"));
    QObject::connect(&bench.headRoles, &HeadRoles::changed, badges, &Canvas::invalidate);
    return badges;
}

} // namespace

TintRow::TintRow(Workbench& bench, QWidget* parent)
    : QWidget(parent), selection_(bench.selection), settings_(bench.settings),
      kind_(static_cast<TintKind>(
          std::max<qsizetype>(0, tintNames.indexOf(settings_.value("chat/tint").toString())))),
      caption_(new TextButton({}, 11)), badges_(selectedHeadBadges(bench)),
      hideSink_(new QCheckBox(tr("Hide sink"))) {
    caption_->setObjectName("tint");
    caption_->setOpensMenu(true);
    hideSink_->setFont(textFont(11));
    hideSink_->setToolTip(
        plainTooltip(tr("Many heads rest their attention on the first token. Leave it out, and "
                        "give the strongest of the others the full tint.")));
    hideSink_->setChecked(settings_.value("chat/hidesSink").toBool());
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(caption_);
    layout->addWidget(badges_, 1);
    layout->addStretch();
    layout->addWidget(hideSink_);
    connect(hideSink_, &QCheckBox::toggled, this, [this](bool hides) {
        settings_.setValue("chat/hidesSink", hides);
        emit changed();
    });
    connect(caption_, &TextButton::clicked, this, &TintRow::offerKinds);
    connect(&selection_, &Selection::changed, this, &TintRow::showKind);
    showKind();
}

bool TintRow::hidesSink() const {
    return hideSink_->isChecked();
}

void TintRow::offerKinds() {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const QStringList captions{tr("Attention of the selected head"), tr("Probability of each token"),
                               tr("Entropy of each prediction"), tr("No tint")};
    for (qsizetype index = 0; index < captions.size(); ++index) {
        QAction* action = menu->addAction(captions[index], this, [this, index] {
            kind_ = static_cast<TintKind>(index);
            settings_.setValue("chat/tint", tintNames[index]);
            showKind();
            emit changed();
        });
        action->setCheckable(true);
        action->setChecked(kind_ == static_cast<TintKind>(index));
    }
    menu->popup(mapToGlobal(QPoint(0, -menu->sizeHint().height())));
}

void TintRow::showKind() {
    const QStringList captions{
        selection_.token()
            ? tr("Tint: attention of layer %1, head %2").arg(selection_.layer()).arg(selection_.head())
            : tr("Tint: attention, once a token is chosen"),
        tr("Tint: probability, as predicted"), tr("Tint: entropy, as predicted"), tr("No tint")};
    caption_->setText(captions[static_cast<int>(kind_)]);
    const bool showsHead = kind_ == TintKind::Attention && selection_.token();
    hideSink_->setVisible(showsHead);
    badges_->setVisible(showsHead);
    badges_->invalidate();
    update();
}

void TintRow::paintEvent(QPaintEvent* /*event*/) {
    if (kind_ != TintKind::Probability && kind_ != TintKind::Entropy) {
        return;
    }
    const bool isEntropy = kind_ == TintKind::Entropy;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(textFont(11));
    painter.setPen(theme().quiet);
    const QString high = isEntropy ? tr("8 bits") : "0.1%";
    const QRectF bar(width() - painter.fontMetrics().horizontalAdvance(high) - 52, height() / 2.0 - 4, 44, 8);
    painter.drawText(rect().adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignVCenter, high);
    painter.drawText(QRectF(0, 0, bar.left() - 6, height()), Qt::AlignRight | Qt::AlignVCenter,
                     isEntropy ? "0" : "100%");
    QLinearGradient scale(bar.topLeft(), bar.topRight());
    scale.setStops({{0, theme().card}, {1, tintColor(kind_)}});
    painter.setPen(Qt::NoPen);
    painter.setBrush(scale);
    painter.drawRoundedRect(bar, 3, 3);
}

} // namespace lamella
