#include "library/card_view.h"

#include "library/card_body.h"
#include "library/entry_captions.h"
#include "shell/theme.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QEvent>
#include <QFileInfo>
#include <QPushButton>
#include <QUrl>

#include <tuple>

namespace lamella {
namespace {

QString kindOfEntry(const LibraryEntry& entry, const ModelCard* card) {
    QStringList parts;
    if (card != nullptr) {
        parts << CardView::tr("%1 architecture").arg(QString::fromStdString(card->spec.architecture))
              << QString::fromStdString(card->format);
    }
    if (entry.recommendation != nullptr) {
        parts << QString::fromStdString(entry.recommendation->licence);
    }
    return parts.join(" · ");
}

} // namespace

CardView::CardView(Library& library, QWidget* parent)
    : Card(parent), library_(library), content_(new QWidget), placeholder_(new Label({}, Label::Role::Quiet)),
      title_(new Label), origin_(new Label({}, Label::Role::Quiet)), kind_(new Label({}, Label::Role::Quiet)),
      status_(new Label), action_(new QPushButton), discard_(new QPushButton(tr("Discard"))),
      reveal_(new QPushButton(tr("Folder"))), body_(new CardBody) {
    setObjectName("modelCard");
    origin_->setElided(true);
    kind_->setElided(true);
    status_->setFont(textFont(12));
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    placeholder_->setAlignment(Qt::AlignCenter);
    for (Label* label : {status_, placeholder_}) {
        label->setWordWrap(true);
        label->setMinimumWidth(1);
    }
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(buildHeading());
    column->addWidget(origin_);
    column->addWidget(kind_);
    column->addWidget(status_);
    column->addSpacing(6);
    column->addWidget(body_, 1);
    column->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(18, 14, 18, 12);
    layout->addWidget(content_);
    layout->addWidget(placeholder_);

    connect(&library, &Library::statesChanged, this, &CardView::showState);
    connect(&library, &Library::machineChanged, this, &CardView::read);
    setEntry(nullptr, {});
}

QLayout* CardView::buildHeading() {
    title_->setFont(textFont(18, QFont::DemiBold));
    title_->setElided(true);
    action_->setObjectName("cardAction");
    discard_->setToolTip(plainTooltip(tr("Forget this download, and delete what has arrived")));
    reveal_->setToolTip(plainTooltip(tr("Show its folder in the file manager")));
    connect(action_, &QPushButton::clicked, this, [this] { library_.act(LibraryEntry(*entry_)); });
    connect(discard_, &QPushButton::clicked, this, [this] { library_.discard(LibraryEntry(*entry_)); });
    connect(reveal_, &QPushButton::clicked, this, [this] {
        const QFileInfo model(entry_->model.path);
        QDesktopServices::openUrl(QUrl::fromLocalFile(model.isDir() ? model.filePath() : model.path()));
    });
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(title_, 1);
    for (QPushButton* button : {reveal_, discard_, action_}) {
        row->addWidget(button);
    }
    return row;
}

void CardView::setEntry(const LibraryEntry* entry, const QString& placeholder) {
    placeholder_->setText(placeholder);
    placeholder_->setVisible(entry == nullptr);
    content_->setVisible(entry != nullptr);
    const auto files = [](const LocalModel& model) {
        return std::tie(model.name, model.path, model.written, model.problem);
    };
    const bool isSame = entry != nullptr && entry_ && files(entry->model) == files(entry_->model);
    entry_ = entry != nullptr ? std::optional(*entry) : std::nullopt;
    if (!isSame) {
        reading_ = {};
        read();
    }
    showState();
}

void CardView::read() {
    if (!entry_) {
        return;
    }
    isReading_ = true;
    library_.readCard(*entry_, [this](const CardReading& reading) {
        if (reading.card) {
            body_->setCard(reading.card);
        }
        reading_ = reading;
        isReading_ = false;
        showState();
    });
}

void CardView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        showState();
    }
    Card::changeEvent(event);
}

void CardView::showState() {
    if (!entry_) {
        return;
    }
    const EntryAction action = library_.actionOf(*entry_);
    const Download* download = library_.downloadOf(*entry_);
    title_->setText(titleOf(*entry_));
    origin_->setText(visibleText(entry_->name()));
    kind_->setText(kindOfEntry(*entry_, reading_.card.get()));
    kind_->setVisible(!kind_->text().isEmpty());
    action_->setProperty("primary", action != EntryAction::Cancel && action != EntryAction::None);
    action_->setText(captionOf(action));
    action_->setEnabled(action != EntryAction::None);
    discard_->setVisible(download != nullptr && !download->isRunning);
    reveal_->setVisible(entry_->isLocal());
    body_->setVisible(reading_.card != nullptr);
    showStatus();
}

void CardView::showStatus() {
    const auto say = [this](const QString& text, const QColor& color) {
        QPalette colors;
        colors.setColor(QPalette::WindowText, color);
        status_->setPalette(colors);
        status_->setText(text);
    };
    const Download* download = library_.downloadOf(*entry_);
    if (download != nullptr && !download->error.isEmpty()) {
        say(download->error, theme().key);
    } else if (!reading_.error.isEmpty()) {
        say(reading_.error, theme().key);
    } else if (reading_.fit) {
        say(explanationOf(*reading_.fit, reading_.card->spec), colorOf(*reading_.fit));
    } else if (!entry_->isLocal() && entry_->recommendation == nullptr) {
        say(tr("Its card appears once it has been downloaded."), theme().quiet);
    } else {
        say(isReading_ ? tr("Reading…") : QString(), theme().quiet);
    }
}

} // namespace lamella
