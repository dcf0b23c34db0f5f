#include "why/edits/hide_form.h"

#include "analysis/edits.h"
#include "session/model_planner.h"
#include "why/edits/edit_look.h"
#include "widgets/figures.h"
#include "widgets/label.h"
#include "widgets/sketch_parts.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QSpinBox>

#include <algorithm>

namespace lamella {
namespace {

/// Each token is a row, and sees the positions up to the diagonal.
void drawHidingMask(Sketch& sketch, const QRectF& box, const ModelEdits& edits, std::uint32_t length) {
    const auto at = [&](double key, double query) {
        return box.topLeft() + QPointF(key * box.width(), query * box.height()) / length;
    };
    const auto fill = [&](const QPolygonF& shape, const QColor& color) {
        sketch.painter.setPen(Qt::NoPen);
        sketch.painter.setBrush(color);
        sketch.painter.drawPolygon(shape);
    };
    fill({at(0, 0), at(length, length), at(0, length)}, blend(theme().panel, theme().accent, 0.42));
    for (const ModelEdit& edit : edits) {
        const double begin = edit.positions.begin;
        const double end = std::min<double>(edit.positions.end, 1.0 * length - edit.reach);
        if (edit.kind == EditKind::Hiding && begin < end) {
            const double shownEnd = std::max(end, begin + 2 * length / box.width());
            const QPolygonF shape{at(begin, begin + edit.reach), at(shownEnd, shownEnd + edit.reach),
                                  at(shownEnd, length), at(begin, length)};
            fill(shape, blend(theme().panel, editColor(), 0.16));
            sketch.painter.setPen(QPen(editColor(), 1));
            sketch.painter.setBrush(QBrush(blend(theme().panel, editColor(), 0.5), Qt::FDiagPattern));
            sketch.painter.drawPolygon(shape);
        }
    }
    QRectF legend(box.right() - 96, box.top() + 2, 96, 40);
    for (const bool isHidden : {false, true}) {
        QRectF row = takeTop(legend, 18);
        const QRectF key = takeLeft(row, 10, 5).adjusted(0, 4, 0, -4);
        sketch.fill(key,
                    blend(theme().panel, isHidden ? editColor() : theme().accent, isHidden ? 0.16 : 0.42), 2);
        if (isHidden) {
            sketch.outline(key, editColor(), 2);
        }
        sketch.text(row, isHidden ? QObject::tr("hidden from it") : QObject::tr("a token sees"),
                    theme().quiet, textFont(11));
    }
}

void drawCacheKept(Sketch& sketch, const QRectF& box, const HidingSaving& saving, std::uint32_t length) {
    sketch.fill(box, theme().value);
    for (const Range& run : saving.unseen) {
        const QRectF part(box.left() + box.width() * run.begin / length, box.top(),
                          std::max(2.0, box.width() * (run.end - run.begin) / length), box.height());
        sketch.fill(part, theme().card);
        sketch.outline(part, editColor(), 0);
    }
}

} // namespace

HideForm::HideForm(Workbench& bench) : EditForm(bench) {
    window_.first = countBox("windowSize", tr("The last tokens to keep"));
    window_.second = countBox("windowKept", tr("The first tokens to keep"));
    range_.first = countBox("hiddenFirst", tr("The first hidden position"));
    range_.second = countBox("hiddenLast", tr("The last hidden position"));
    for (QSpinBox* box : {window_.first, window_.second, range_.first, range_.second}) {
        box->setRange(box == window_.first ? 1 : 0, maxContext);
        box->setValue(box == window_.first ? 32 : box == range_.first ? 1 : 4);
        box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        box->setFixedWidth(66);
    }
    addChoice(sink_, tr("Drop the sink, position 0"), {}, [] { return hidingEdit({0, 1}); });
    addChoice(window_, tr("Keep the last"), tr("and first"),
              [this] { return windowEdit(window_.first->value(), window_.second->value()); });
    addChoice(range_, tr("Hide from"), tr("up to"), [this] {
        const std::uint32_t first = range_.first->value();
        return hidingEdit({first, std::max<std::uint32_t>(first, range_.second->value()) + 1});
    });
    Canvas* picture = addPicture("hiding", tr("What each token sees"),
                                 [this](Sketch& sketch, QRectF area) { draw(sketch, area); });
    connect(&bench.conversation, &Conversation::shownChanged, picture, &Canvas::invalidate);
}

void HideForm::addChoice(Choice& choice, const QString& caption, const QString& between,
                         const std::function<ModelEdit()>& make) {
    choice.check = new QCheckBox(caption);
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(choice.check, 1);
    column().addLayout(row);
    const auto apply = [this, &choice, make] {
        if (isRefreshing()) {
            return;
        }
        ModelEdits list = edits().list();
        std::erase(list, choice.edit);
        edits().replace(choice.check->isChecked() ? withEdit(list, make()) : list);
    };
    connect(choice.check, &QAbstractButton::clicked, this, apply);
    if (choice.first != nullptr) {
        auto* joint = new Label(between, Label::Role::Quiet);
        joint->setFixedWidth(48);
        joint->setAlignment(Qt::AlignCenter);
        row->addWidget(choice.first);
        row->addWidget(joint);
        row->addWidget(choice.second);
        connect(choice.first, &QSpinBox::valueChanged, this, apply);
        connect(choice.second, &QSpinBox::valueChanged, this, apply);
    }
}

void HideForm::showEdits() {
    for (Choice* choice : {&sink_, &window_, &range_}) {
        choice->edit.reset();
    }
    for (const ModelEdit& edit : edits().list()) {
        if (edit.isWindow()) {
            window_.edit = edit;
            window_.first->setValue(static_cast<int>(edit.reach));
            window_.second->setValue(static_cast<int>(edit.positions.begin));
        } else if (edit == hidingEdit({0, 1})) {
            sink_.edit = edit;
        } else if (edit.kind == EditKind::Hiding) {
            range_.edit = edit;
            range_.first->setValue(static_cast<int>(edit.positions.begin));
            range_.second->setValue(static_cast<int>(edit.positions.end - 1));
        }
    }
    for (const Choice* choice : {&sink_, &window_, &range_}) {
        choice->check->setChecked(choice->edit.has_value());
    }
}

void HideForm::draw(Sketch& sketch, QRectF area) const {
    const std::uint32_t length = bench().conversation.length();
    const std::optional<OpenModel>& open = bench().opener.current();
    if (length == 0 || !open) {
        drawMessage(sketch, area, tr("Start a chat to see what its tokens could do without."));
        return;
    }
    const HidingSaving now = savingOf(edits().list(), open->cache, length);
    const HidingSaving full = savingOf(edits().list(), open->cache, open->context);
    QRectF notes = takeBottom(area, 64);
    takeSentences(
        sketch, notes,
        tr("Lamella only masks these rows, so that they can come back. Many heads rest on the first "
           "token: a window that drops it usually ruins the reply."));
    QRectF figures = takeBottom(area, 54, gridUnit);
    takeFigures(sketch, figures,
                {{bytesText(now.bytes), tr("saved of %1 now").arg(bytesText(now.wholeBytes))},
                 {bytesText(full.bytes), tr("saved at %1 tokens").arg(countText(open->context))}});
    QRectF axis = takeBottom(area, 16, 2);
    sketch.text(axis, tr("KV cache"), theme().value, textFont(11, QFont::DemiBold));
    sketch.text(axis, tr("%1 of %2 rows could go").arg(countText(now.positions), countText(length)),
                theme().quiet, textFont(11), Qt::AlignRight);
    drawCacheKept(sketch, takeBottom(area, 12, 6), now, length);
    takeHeading(sketch, area, tr("What each token sees"), tr("a row for each token"));
    drawHidingMask(sketch, area, edits().list(), length);
}

} // namespace lamella
