#include "first_run/first_steps.h"

#include "library/entry_captions.h"
#include "library/entry_delegate.h"
#include "shell/icons.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/elided_text.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace lamella {
namespace {

/// One click downloads a recommended model, and the next opens it.
class OfferButton : public QPushButton {
public:
    OfferButton(Library& library, const RecommendedModel& model) : library_(library), model_(model) {
        setAccessibleName(QString::fromStdString(model.title));
        setCursor(Qt::PointingHandCursor);
        setFixedHeight(54);
        setMinimumWidth(150);
        setMaximumWidth(190);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(this, &QPushButton::clicked, this, [this] { library_.act(library_.entryOf(model_)); });
        connect(&library, &Library::entriesChanged, this, &OfferButton::follow);
        connect(&library, &Library::statesChanged, this, &OfferButton::follow);
        follow();
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QPushButton::paintEvent(event);
        const LibraryEntry entry = library_.entryOf(model_);
        QPainter painter(this);
        QRect line(10, 4, width() - 20, 16);
        const auto write = [&](const QString& text, const QFont& font, const QColor& color) {
            drawElidedText(painter, line, text, font, color);
            line.translate(0, 15);
        };
        write(accessibleName(), textFont(12, QFont::DemiBold), theme().text);
        const QString action = captionOf(library_.actionOf(entry));
        if (const Download* download = library_.downloadOf(entry)) {
            write(action + " · " + percentText(download->fraction()), textFont(11), theme().query);
            paintDownloadBar(painter, QRectF(line.left(), line.top() + 6, line.width(), 4), *download);
            return;
        }
        write(action + " · " + bytesText(model_.bytes), textFont(11), theme().query);
        if (const MachineFit* fit = library_.fitOf(entry)) {
            write(verdictOf(*fit), textFont(11), colorOf(*fit));
        }
    }

private:
    void follow() {
        const QString description = describeRow(library_, library_.entryOf(model_));
        setAccessibleDescription(description);
        setToolTip(plainTooltip(description));
        update();
    }

    Library& library_;
    const RecommendedModel& model_;
};

} // namespace

FirstSteps::FirstSteps(Library& library, QWidget* parent) : Card(parent) {
    setObjectName("firstSteps");
    auto* about = new Label(tr("This is a tiny sample model"), Label::Role::Heading);
    auto* hint = new Label(tr("Click any word of its reply, or"), Label::Role::Quiet);
    auto* tour = new QPushButton(tr("Take the tour"));
    auto* more = new TextButton(tr("More…"), 12);
    QToolButton* dismiss = iconButton("close", tr("Hide this strip"));
    about->setElided(true);
    hint->setElided(true);
    tour->setProperty("primary", true);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addStretch();
    words->addWidget(about);
    words->addWidget(hint);
    words->addStretch();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, gridUnit, 6, gridUnit);
    layout->setSpacing(gridUnit);
    layout->addLayout(words);
    layout->addWidget(tour);
    layout->addStretch(1);
    for (const RecommendedModel& model : recommendedModels()) {
        if (model.isFeatured) {
            layout->addWidget(new OfferButton(library, model), 10);
        }
    }
    layout->addWidget(more);
    layout->addWidget(dismiss);

    connect(tour, &QPushButton::clicked, this, &FirstSteps::tourWanted);
    connect(more, &TextButton::clicked, this, &FirstSteps::libraryWanted);
    connect(dismiss, &QToolButton::clicked, this, &FirstSteps::dismissed);
}

} // namespace lamella
