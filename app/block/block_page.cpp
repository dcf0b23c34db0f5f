#include "block/block_page.h"

#include "block/block_header.h"
#include "block/export_menu.h"
#include "block/views.h"
#include "shell/keys.h"
#include "widgets/canvas.h"

#include <QHBoxLayout>
#include <QStackedLayout>

#include <tuple>
#include <utility>

namespace lamella {

BlockPage::BlockPage(Selection& selection, QWidget* parent)
    : QWidget(parent), state_(new BlockState(selection, this)) {
    const auto view = [this](const QString& name, void (*draw)(Sketch&, QRectF, BlockState&)) {
        auto* canvas = new Canvas(name, [this, draw](Sketch& sketch, QRectF area) {
            if (!state_->isEmpty()) {
                draw(sketch, area, *state_);
            }
        });
        connect(state_, &BlockState::changed, canvas, &Canvas::invalidate);
        return canvas;
    };
    Canvas* rail = view("blockRail", drawLayerRail);
    rail->setAccessibleName(tr("Layers"));
    rail->setFixedHeight(42);
    Canvas* diagram = view("blockDiagram", drawDiagram);
    diagram->setAccessibleName(tr("The block"));
    diagram->setMinimumSize(270, 480);
    diagram->setMaximumWidth(460);
    Canvas* detail = view("blockDetail", drawStepDetail);
    detail->setAccessibleName(tr("The selected step"));
    detail->setMinimumWidth(520);

    auto* body = new QHBoxLayout;
    body->setSpacing(10);
    body->addWidget(diagram, 35);
    body->addWidget(detail, 65);
    auto* walk = new QWidget;
    auto* walkColumn = new QVBoxLayout(walk);
    walkColumn->setContentsMargins({});
    walkColumn->setSpacing(gridUnit);
    walkColumn->addWidget(rail);
    walkColumn->addLayout(body, 1);
    auto* invitation = new Canvas("blockInvitation", drawInvitation);
    invitation->setAccessibleName(tr("No token is open"));

    auto* exports = new ExportMenu(
        *state_,
        {{tr("This step"), "step", detail},
         {tr("The diagram"), "diagram", diagram},
         {tr("The whole page"), "page", this}},
        [this](const Notice& notice) { emit noticed(notice); }, this);
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this, [this, exports](QPoint point) {
        if (!state_->isEmpty()) {
            exports->popup(mapToGlobal(point));
        }
    });
    header_ = new BlockHeader(*state_, *exports, this);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 6, 12, 12);
    column->setSpacing(2);
    column->addWidget(header_);
    auto* pages = new QStackedLayout;
    column->addLayout(pages, 1);
    pages->addWidget(invitation);
    pages->addWidget(walk);
    connect(state_, &BlockState::changed, this,
            [this, pages] { pages->setCurrentIndex(state_->isEmpty() ? 0 : 1); });
    connect(&selection, &Selection::changed, diagram,
            [&selection, diagram,
             last = std::tuple(selection.token(), selection.layer(), selection.step())]() mutable {
                const std::tuple now(selection.token(), selection.layer(), selection.step());
                if (std::exchange(last, now) != now) {
                    diagram->pulse();
                }
            });
    connect(state_, &BlockState::headToggled, this, &BlockPage::headToggled);
    addKeys();
}

void BlockPage::addKeys() {
    const auto add = [this](Qt::Key key, const QString& purpose, void (*action)(BlockState&)) {
        addPlainKey(*this, key, purpose, [this, action] {
            if (!state_->isEmpty()) {
                action(*state_);
            }
        });
    };
    const QString numbers = tr("Explain the number before or after");
    add(Qt::Key_Comma, numbers, [](BlockState& state) { state.cursor().moveColumn(-1); });
    add(Qt::Key_Period, numbers, [](BlockState& state) { state.cursor().moveColumn(1); });
    add(Qt::Key_Backspace, tr("Back to the number that led here"),
        [](BlockState& state) { state.cursor().goBack(); });
    add(Qt::Key_C, tr("The step’s next card"), showNextCard);
    add(Qt::Key_T, tr("Show or hide the operations’ times"),
        [](BlockState& state) { state.cursor().showTime(!state.cursor().showsTime()); });
    add(Qt::Key_M, tr("The next view of attention"), [](BlockState& state) {
        using View = BlockState::AttentionView;
        const int next = static_cast<int>(state.attentionView()) + 1;
        state.setAttentionView(state.step() == Step::Attention ? static_cast<View>(next % 3) : View::FullMap);
        state.selection().setStep(Step::Attention);
    });
}

void BlockPage::setInspection(std::shared_ptr<const Inspection> inspection) {
    state_->setInspection(std::move(inspection));
}

void BlockPage::setCache(const CacheShape& cache) {
    state_->setCache(cache);
}

void BlockPage::setHeadScores(std::shared_ptr<const HeadScores> scores) {
    state_->setHeadScores(std::move(scores));
}

void BlockPage::explain(const TraceCell& cell) {
    if (!state_->isEmpty()) {
        state_->cursor().explain(cell);
    }
}

void BlockPage::setCacheRunner(CacheRunner runner) {
    state_->workings().setCacheRunner(std::move(runner));
}

bool BlockPage::isWorking() const {
    return state_->workings().isBusy();
}

void BlockPage::showCard(std::size_t index) {
    state_->cursor().showCard(index);
}

void BlockPage::togglePlay() {
    header_->togglePlay();
}

void BlockPage::selectMostTellingHead() {
    state_->selectMostTellingHead();
}

} // namespace lamella
