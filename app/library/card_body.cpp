#include "library/card_body.h"

#include "library/share_bars.h"
#include "library/tensor_table.h"
#include "plan/memory_plan.h"
#include "shell/theme.h"
#include "widgets/card.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLineEdit>

#include <utility>

namespace lamella {
namespace {

/// Each with its caption.
QList<std::pair<QString, QString>> shapeFactsOf(const ModelSpec& spec) {
    const CacheShape cache{spec.layers, spec.kvHeads, spec.headDim, DType::F16};
    return {
        {CardBody::tr("Layers"), countText(spec.layers)},
        {CardBody::tr("Hidden width"), countText(spec.hidden)},
        {CardBody::tr("FFN width"), countText(spec.ffn)},
        {CardBody::tr("Vocabulary"), countText(spec.vocab)},
        {CardBody::tr("Query heads"), countText(spec.heads)},
        {CardBody::tr("KV heads"), countText(spec.kvHeads)},
        {CardBody::tr("Head size"), countText(spec.headDim)},
        {CardBody::tr("f16 cache a token"), bytesText(cache.bytesPerToken())},
        {CardBody::tr("Trained context"), countText(spec.trainedContext)},
        {CardBody::tr("Sliding window"),
         spec.slidingWindow == 0 ? CardBody::tr("None") : countText(spec.slidingWindow)},
        {CardBody::tr("RoPE base"),
         QLocale(QLocale::English).toString(spec.ropeTheta, 'f', QLocale::FloatingPointShortest)},
        {CardBody::tr("Embeddings"), spec.tiedEmbeddings ? CardBody::tr("Tied") : CardBody::tr("Separate")},
    };
}

QHBoxLayout* headingWithRemark(const QString& heading, Label* remark) {
    auto* row = new QHBoxLayout;
    row->setSpacing(gridUnit);
    row->addWidget(new Label(heading, Label::Role::Heading));
    row->addWidget(remark, 1);
    remark->setElided(true);
    return row;
}

} // namespace

CardBody::CardBody(QWidget* parent)
    : QWidget(parent), parameters_(new Label({}, Label::Role::Quiet)),
      bits_(new Label({}, Label::Role::Quiet)), tensorCount_(new Label({}, Label::Role::Quiet)),
      parts_(new ShareBars(ShareBars::Division::Parts)),
      formats_(new ShareBars(ShareBars::Division::Formats)), tensors_(new TensorTable) {
    auto* shape = new Card(nullptr, Card::Surface::Inset);
    shape->setLayout(buildShapeGrid());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(shape);
    layout->addSpacing(14);
    layout->addLayout(buildShares());
    layout->addSpacing(10);
    layout->addLayout(buildTensorHeading());
    layout->addSpacing(2);
    layout->addWidget(tensors_, 1);
}

QLayout* CardBody::buildShapeGrid() {
    constexpr int columns = 4;
    auto* grid = new QGridLayout;
    grid->setContentsMargins(14, 10, 8, 10);
    grid->setVerticalSpacing(gridUnit);
    for (const auto& fact : shapeFactsOf({})) {
        auto* caption = new Label(fact.first, Label::Role::Quiet);
        auto* value = new Label;
        caption->setFont(textFont(11));
        value->setFont(figureFont(14, QFont::Medium));
        value->setAccessibleName(fact.first);
        auto* cell = new QVBoxLayout;
        cell->setSpacing(0);
        for (Label* label : {caption, value}) {
            label->setElided(true);
            cell->addWidget(label);
        }
        const auto index = static_cast<int>(shape_.size());
        grid->addLayout(cell, index / columns, index % columns);
        grid->setColumnStretch(index % columns, 1);
        shape_.append(value);
    }
    return grid;
}

QLayout* CardBody::buildShares() {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(3 * gridUnit);
    grid->setVerticalSpacing(6);
    grid->addLayout(headingWithRemark(tr("Parameters"), parameters_), 0, 0);
    grid->addLayout(headingWithRemark(tr("Formats"), bits_), 0, 1);
    parts_->setAccessibleName(tr("Parameters"));
    formats_->setAccessibleName(tr("Formats"));
    grid->addWidget(parts_, 1, 0, Qt::AlignTop);
    grid->addWidget(formats_, 1, 1, Qt::AlignTop);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    return grid;
}

QLayout* CardBody::buildTensorHeading() {
    auto* filter = new QLineEdit;
    filter->setObjectName("tensorFilter");
    filter->setPlaceholderText(tr("Filter"));
    filter->setAccessibleName(tr("Filter the tensors"));
    filter->setTextMargins(6, 0, 6, 0);
    filter->setFixedWidth(160);
    connect(filter, &QLineEdit::textChanged, tensors_, &TensorTable::setFilter);
    QHBoxLayout* row = headingWithRemark(tr("Tensors"), tensorCount_);
    row->addWidget(filter);
    return row;
}

void CardBody::setCard(const std::shared_ptr<const ModelCard>& card) {
    const auto facts = shapeFactsOf(card->spec);
    for (qsizetype index = 0; index < facts.size(); ++index) {
        shape_[index]->setText(facts[index].second);
    }
    parameters_->setText(countText(card->whole.parameters));
    bits_->setText(tr("%1 bits a parameter").arg(card->whole.bitsPerParameter(), 0, 'g', 3));
    tensorCount_->setText(tr("%1, in %2").arg(countText(card->whole.tensors), bytesText(card->whole.bytes)));
    parts_->setCard(card);
    formats_->setCard(card);
    tensors_->setCard(card);
}

} // namespace lamella
