#include "block/block_page.h"

#include "block/block_header.h"
#include "block/views.h"
#include "widgets/canvas.h"

#include <QHBoxLayout>
#include <QStackedLayout>

namespace lamella {

BlockPage::BlockPage(Selection& selection, QWidget* parent)
    : QWidget(parent), state_(new BlockState(selection, this)), header_(new BlockHeader(*state_, this)) {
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
    diagram->setMinimumSize(270, 500);
    diagram->setMaximumWidth(460);
    Canvas* detail = view("blockDetail", drawStepDetail);
    detail->setAccessibleName(tr("The selected step"));
    detail->setMinimumWidth(520);

    auto* body = new QHBoxLayout;
    body->setSpacing(10);
    body->addWidget(diagram, 35);
    body->addWidget(detail, 65);
    auto* walk = new QWidget;
    auto* column = new QVBoxLayout(walk);
    column->setContentsMargins(12, 6, 12, 12);
    column->setSpacing(0);
    column->addWidget(header_);
    column->addSpacing(2);
    column->addWidget(rail);
    column->addSpacing(gridUnit);
    column->addLayout(body, 1);

    auto* invitation = new Canvas("blockInvitation", drawInvitation);
    invitation->setAccessibleName(tr("No token is open"));
    auto* pages = new QStackedLayout(this);
    pages->addWidget(invitation);
    pages->addWidget(walk);
    connect(state_, &BlockState::changed, this,
            [this, pages] { pages->setCurrentIndex(state_->isEmpty() ? 0 : 1); });
    connect(state_, &BlockState::cachedRowWanted, this, &BlockPage::cachedRowWanted);
}

void BlockPage::setInspection(std::shared_ptr<const Inspection> inspection) {
    state_->setInspection(std::move(inspection));
}

void BlockPage::setCache(const CacheShape& cache) {
    state_->setCache(cache);
}

void BlockPage::setCachedRow(CachedRow row) {
    state_->setCachedRow(std::move(row));
}

void BlockPage::togglePlay() {
    header_->togglePlay();
}

void BlockPage::selectMostTellingHead() {
    state_->selectMostTellingHead();
}

} // namespace lamella
