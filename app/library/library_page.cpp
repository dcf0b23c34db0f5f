#include "library/library_page.h"

#include "library/card_view.h"
#include "library/entry_list.h"
#include "library/open_dialogs.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>

#include <algorithm>

namespace lamella {

LibraryPage::LibraryPage(Library& library, ModelOpener& opener, QWidget* parent)
    : QWidget(parent), library_(library), search_(new QLineEdit),
      recommendedTab_(new TextButton(tr("Recommended"), 13)),
      localTab_(new TextButton(tr("On this computer"), 13)), status_(new Label({}, Label::Role::Quiet)),
      list_(new EntryList(library)), card_(new CardView(library)) {
    search_->setObjectName("librarySearch");
    search_->setAccessibleName(tr("Search the models"));
    search_->setPlaceholderText(tr("Search, or paste a Hugging Face id or link"));
    search_->setTextMargins(6, 0, 6, 0);
    search_->installEventFilter(this);

    // The list has its bar in the right margin.
    auto* upper = new QVBoxLayout;
    upper->setContentsMargins(4, 0, 14, 0);
    upper->addWidget(search_);
    upper->addLayout(buildShelfTabs());
    auto* shelves = new Card;
    shelves->setMinimumWidth(340);
    shelves->setMaximumWidth(480);
    auto* column = new QVBoxLayout(shelves);
    column->setContentsMargins(10, 14, 0, 12);
    column->setSpacing(gridUnit);
    column->addLayout(upper);
    column->addWidget(list_, 1);
    column->addLayout(buildOpenButtons(opener));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 12, 12, 12);
    layout->setSpacing(gridUnit);
    layout->addWidget(shelves, 41);
    layout->addWidget(card_, 59);

    connect(search_, &QLineEdit::textChanged, this, &LibraryPage::showEntries);
    connect(&library, &Library::entriesChanged, this, &LibraryPage::showEntries);
    connect(list_, &EntryList::chosenChanged, this, &LibraryPage::showChosen);
}

QLayout* LibraryPage::buildShelfTabs() {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (const Shelf shelf : {Shelf::Recommended, Shelf::Local}) {
        TextButton* tab = shelf == Shelf::Local ? localTab_ : recommendedTab_;
        tab->setIsTab(true);
        tab->setCheckable(true);
        tab->setFixedHeight(32);
        row->addWidget(tab);
        connect(tab, &TextButton::clicked, this, [this, shelf] { showShelf(shelf); });
    }
    status_->setObjectName("libraryStatus");
    status_->setElided(true);
    status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(status_, 1);
    return row;
}

QLayout* LibraryPage::buildOpenButtons(ModelOpener& opener) {
    auto* file = new QPushButton(tr("Open a file…"));
    auto* folder = new QPushButton(tr("Open a folder…"));
    auto* hint = new Label(tr("or drop one here"), Label::Role::Quiet);
    hint->setElided(true);
    connect(file, &QPushButton::clicked, this, [this, &opener] { askForModelFile(window(), opener); });
    connect(folder, &QPushButton::clicked, this, [this, &opener] { askForModelFolder(window(), opener); });
    auto* row = new QHBoxLayout;
    row->setContentsMargins(4, 0, 10, 0);
    row->addWidget(file);
    row->addWidget(folder);
    row->addWidget(hint, 1);
    return row;
}

void LibraryPage::showShelf(Shelf shelf) {
    shelf_ = shelf;
    search_->clear();
    showEntries();
}

void LibraryPage::showOpenModel() {
    wantsOpenModel_ = true;
    showShelf(Shelf::Local);
}

bool LibraryPage::event(QEvent* event) {
    // Another program may have stored a model while its window was in front.
    if (event->type() == QEvent::Show || (event->type() == QEvent::WindowActivate && isVisible())) {
        library_.refresh();
    }
    return QWidget::event(event);
}

bool LibraryPage::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Up || key == Qt::Key_Down ||
        ((key == Qt::Key_Return || key == Qt::Key_Enter) && !search_->text().trimmed().isEmpty())) {
        QCoreApplication::sendEvent(list_, event);
        return true;
    }
    return false;
}

void LibraryPage::showEntries() {
    if (!isVisible()) {
        return;
    }
    const bool isFiltered = !search_->text().trimmed().isEmpty();
    recommendedTab_->setChecked(!isFiltered && shelf_ == Shelf::Recommended);
    localTab_->setChecked(!isFiltered && shelf_ == Shelf::Local);
    list_->setEntries(isFiltered ? library_.search(search_->text()) : library_.entries(shelf_));

    const std::vector<LibraryEntry>& entries = list_->entries();
    if (library_.local().isSearching()) {
        status_->setText(tr("Searching…"));
    } else {
        status_->setText(entries.size() == 1 ? tr("1 model")
                                             : tr("%1 models").arg(countText(entries.size())));
    }
    if (wantsOpenModel_) {
        const auto open = std::ranges::find_if(entries, [this](const LibraryEntry& entry) {
            return library_.actionOf(entry) == EntryAction::None;
        });
        wantsOpenModel_ = open == entries.end() && library_.local().isSearching();
        if (open != entries.end()) {
            list_->choose(static_cast<int>(open - entries.begin()));
        }
    }
}

void LibraryPage::showChosen() {
    card_->setEntry(list_->chosen(),
                    search_->text().isEmpty()
                        ? QString()
                        : tr("No model here matches.\nTo download one, type its Hugging Face id, as "
                             "owner/name or owner/name:Q4_K_M."));
}

} // namespace lamella
