#include "block/block_header.h"

#include "block/block_state.h"
#include "block/prediction_text.h"
#include "shell/icons.h"
#include "widgets/canvas.h"
#include "widgets/token_text.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

#include <algorithm>

namespace lamella {
namespace {

constexpr int playMilliseconds = 1400;

QString readingText(const BlockState& state) {
    return QObject::tr("Reading token %1 ").arg(state.trace().position);
}

void drawHeadline(Sketch& sketch, QRectF area, const BlockState& state) {
    if (const QString note = predictionNote(*state.inspection(), state.prediction(), state.selection());
        !note.isEmpty()) {
        sketch.text(takeBottom(area, 16), note, theme().quiet, textFont(11));
    }
    const QFont font = textFont(15);
    const QString read = quotedToken(state.model().tokenizer, state.trace().token);
    const QString arrow = QObject::tr("  →  predicting ");
    const QString chance = " (" + chanceText(state.prediction().token) + ")";
    // Only the two tokens give way when room is short.
    const double room = area.width() - textWidth(readingText(state) + arrow + chance, font) - 2;
    const double readRoom = std::max(room / 2, room - textWidth(state.quotedPrediction(), font));
    const auto put = [&](const QString& text, const QColor& color, double width) {
        const double used = sketch.word({area.topLeft(), QSizeF(width, area.height())}, text, color, font);
        area.setLeft(area.left() + used);
        return used;
    };
    put(readingText(state), theme().quiet, area.width());
    const double readWidth = put(read, theme().text, readRoom);
    put(arrow, theme().quiet, area.width());
    put(state.quotedPrediction(), theme().accent, room - readWidth);
    put(chance, theme().quiet, area.width());
}

enum class WalkGlyph : std::uint8_t { Back, Forward, Pause, Dot, Ring };

QIcon walkIcon(WalkGlyph glyph, const QColor& color) {
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    if (glyph == WalkGlyph::Pause) {
        painter.drawRoundedRect(8, 7, 11, 34, 2, 2);
        painter.drawRoundedRect(27, 7, 11, 34, 2, 2);
    } else if (glyph == WalkGlyph::Dot || glyph == WalkGlyph::Ring) {
        painter.setPen(QPen(color, 6));
        painter.setBrush(glyph == WalkGlyph::Dot ? color : Qt::transparent);
        painter.drawEllipse(9, 9, 30, 30);
    } else {
        const double base = glyph == WalkGlyph::Back ? 38 : 10;
        painter.drawPolygon(QPolygonF({{base, 7}, {base, 41}, {48 - base, 24}}));
    }
    return pixmap;
}

} // namespace

BlockHeader::BlockHeader(BlockState& state, QMenu& exports, QWidget* parent)
    : QWidget(parent), state_(state) {
    auto* headline = new Canvas("blockHeadline", [&state](Sketch& sketch, QRectF area) {
        if (!state.isEmpty()) {
            drawHeadline(sketch, area, state);
        }
    });
    headline->setFixedHeight(38);
    headline->setAccessibleName(tr("No token is open"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 0, 0, 0);
    row->setSpacing(4);
    row->addWidget(headline, 1);

    const auto addButton = [&](const QString& text, const QString& name, const QString& key, auto action) {
        auto* button = new QPushButton(text);
        button->setAccessibleName(name);
        button->setToolTip(name + " (" + key + ")");
        button->setFont(textFont(12));
        button->setIconSize({12, 12});
        button->setFocusPolicy(Qt::TabFocus);
        button->setEnabled(false);
        button->setFixedWidth(
            static_cast<int>(textWidth(text == tr("Play") ? tr("Pause") : text, textFont(12))) + 30);
        connect(button, &QPushButton::clicked, this, action);
        row->addWidget(button);
        buttons_.push_back(button);
        return button;
    };
    Selection& selection = state.selection();
    addButton(tr("Token"), tr("Previous token"), tr("Left"), [&selection] { selection.moveToken(-1); });
    addButton(tr("Step"), tr("Previous step"), tr("Up"), [&selection] { selection.moveStep(-1); });
    play_ = addButton(tr("Play"), tr("Play the steps"), tr("Space"), [this] { togglePlay(); });
    addButton(tr("Step"), tr("Next step"), tr("Down"), [&selection] {
        selection.moveStep(1);
    })->setLayoutDirection(Qt::RightToLeft);
    addButton(tr("Token"), tr("Next token"), tr("Right"), [&selection] {
        selection.moveToken(1);
    })->setLayoutDirection(Qt::RightToLeft);
    row->addSpacing(4);
    follow_ = addButton(tr("Follow"), tr("Follow the model as it writes"), "F",
                        [&selection] { selection.setFollows(!selection.follows()); });
    follow_->setCheckable(true);
    follow_->setEnabled(true);
    buttons_.pop_back();
    QToolButton* save = iconButton("export", tr("Export"));
    save->setFocusPolicy(Qt::TabFocus);
    save->setEnabled(false);
    connect(save, &QToolButton::clicked, this,
            [save, &exports] { exports.popup(save->mapToGlobal(save->rect().bottomLeft())); });
    row->addWidget(save);
    refreshButtons();
    connect(&selection, &Selection::changed, this, [this] {
        if (isFollowing_ != state_.selection().follows()) {
            refreshButtons();
        }
    });

    playTimer_.setInterval(playMilliseconds);
    connect(&playTimer_, &QTimer::timeout, this, [this] {
        if (!state_.selection().moveStep(1)) {
            setPlaying(false);
        }
    });
    connect(&state, &BlockState::changed, this, [this, headline, save] {
        headline->invalidate();
        save->setEnabled(!state_.isEmpty());
        for (QPushButton* button : buttons_) {
            button->setEnabled(!state_.isEmpty());
        }
        if (state_.isEmpty()) {
            setPlaying(false);
            headline->setAccessibleName(tr("No token is open"));
            return;
        }
        headline->setAccessibleName(
            readingText(state_) + tr("%1, predicting %2 (%3)")
                                      .arg(quotedToken(state_.model().tokenizer, state_.trace().token),
                                           state_.quotedPrediction(), chanceText(state_.prediction().token)));
    });
}

void BlockHeader::togglePlay() {
    const bool starts = !playTimer_.isActive() && !state_.isEmpty();
    if (starts && !state_.selection().moveStep(1)) {
        state_.selection().setStep(Step::Embedding);
    }
    setPlaying(starts);
}

void BlockHeader::setPlaying(bool playing) {
    if (playing) {
        playTimer_.start();
    } else {
        playTimer_.stop();
    }
    refreshButtons();
}

void BlockHeader::refreshButtons() {
    WalkGlyph glyph = WalkGlyph::Back;
    for (QPushButton* button : buttons_) {
        glyph = button == play_ ? WalkGlyph::Forward : glyph;
        const bool pauses = button == play_ && playTimer_.isActive();
        button->setIcon(pauses ? walkIcon(WalkGlyph::Pause, theme().accent) : walkIcon(glyph, theme().text));
    }
    play_->setText(playTimer_.isActive() ? tr("Pause") : tr("Play"));
    isFollowing_ = state_.selection().follows();
    follow_->setChecked(isFollowing_);
    follow_->setIcon(isFollowing_ ? walkIcon(WalkGlyph::Dot, theme().accent)
                                  : walkIcon(WalkGlyph::Ring, theme().quiet));
}

void BlockHeader::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && follow_ != nullptr) {
        refreshButtons();
    }
    QWidget::changeEvent(event);
}

void BlockHeader::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
}

} // namespace lamella
