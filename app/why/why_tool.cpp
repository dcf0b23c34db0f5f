#include "why/why_tool.h"

#include "shell/workbench.h"
#include "tools/export_button.h"
#include "tools/job_strip.h"
#include "widgets/canvas.h"
#include "widgets/card.h"

#include <QBoxLayout>

#include <algorithm>

namespace lamella {
namespace {

constexpr double whyPanelGap = 10;
constexpr double whyMainMargin = 18;

double whySideWidth(double width) {
    return std::clamp(width * 0.33, 316.0, 440.0);
}

void drawWhyInvitation(Sketch& sketch, const QRectF& area) {
    paintCard(sketch.painter, area);
    QRectF middle(0, 0, 680, 70);
    middle.moveCenter(area.center().toPoint());
    sketch.text(takeTop(middle, 34, 4), QObject::tr("Ask why it wrote a word"), theme().text,
                textFont(24, QFont::DemiBold), Qt::AlignHCenter);
    sketch.text(
        takeTop(middle, 22),
        QObject::tr("Send a message, then click a word of the reply to see what in the model chose it."),
        theme().quiet, textFont(14), Qt::AlignHCenter);
}

} // namespace

WhyTool::WhyTool(WhyState& state, const QString& name, const QString& accessibleName)
    : state_(state),
      canvas_(new Canvas(name + "View", [this](Sketch& sketch, QRectF area) { paint(sketch, area); })),
      export_(new ExportButton(name, *canvas_, state.bench().reporter())) {
    setObjectName(name);
    canvas_->setAccessibleName(accessibleName);
    canvas_->setMinimumSize(800, 420);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(gridUnit);
    column->addWidget(canvas_, 1);
    connect(&state, &WhyState::changed, this, &WhyTool::follow);
}

QHBoxLayout* WhyTool::addStrip(const QString& runCaption) {
    strip_ = new JobStrip(state_.bench().engine, objectName().toStdString(), runCaption);
    connect(strip_, &JobStrip::runningChanged, this, &WhyTool::redraw);
    auto* row = new QHBoxLayout;
    row->setSpacing(gridUnit);
    row->addWidget(strip_, 1);
    static_cast<QVBoxLayout*>(layout())->addLayout(row);
    return row;
}

void WhyTool::redraw() {
    canvas_->invalidate();
}

double WhyTool::mainWidth() const {
    return width() - whySideWidth(width()) - whyPanelGap - 2 * whyMainMargin;
}

void WhyTool::paint(Sketch& sketch, const QRectF& area) {
    if (!hasSubject()) {
        drawWhyInvitation(sketch, area);
        return;
    }
    QRectF main = area;
    QRectF lower = takeRight(main, whySideWidth(area.width()), whyPanelGap);
    const QRectF upper = takeTop(lower, lower.height() * 0.44, whyPanelGap);
    for (const QRectF& panel : {main, upper, lower}) {
        paintCard(sketch.painter, panel);
    }
    draw(sketch, {main.adjusted(whyMainMargin, 10, -whyMainMargin, -12), upper.adjusted(16, 10, -16, -10),
                  lower.adjusted(16, 10, -16, -12)});
}

void WhyTool::follow() {
    if (isVisible()) {
        refresh();
        export_->setEnabled(hasSubject());
    }
    redraw();
}

void WhyTool::showEvent(QShowEvent* /*event*/) {
    follow();
}

void WhyTool::resizeEvent(QResizeEvent* /*event*/) {
    follow();
}

void expectRunOf(const Inspection& inspection, const JobContext& job) {
    if (inspection.model != job.transcript.model || inspection.edits != job.transcript.edits) {
        throw Cancelled();
    }
}

} // namespace lamella
