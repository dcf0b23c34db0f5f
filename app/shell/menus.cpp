#include "shell/menus.h"

#include "hub/hub.h"
#include "session/model_planner.h"
#include "shell/commands.h"
#include "shell/device_menu.h"
#include "shell/theme_choice.h"
#include "shell/workbench.h"
#include "widgets/figures.h"
#include "widgets/label.h"
#include "widgets/token_text.h"
#include "wording/language.h"

#include <QMenuBar>
#include <QSettings>

#include <algorithm>
#include <set>

namespace lamella {
namespace {

template <typename Value>
QAction* addOption(QMenu& menu, const QString& caption, bool isChosen, ModelOpener& opener,
                   Value SessionOptions::*option, const Value& value) {
    return addChoice(menu, caption, isChosen, [=, &opener] {
        opener.change([&](SessionOptions& options) { options.*option = value; });
    });
}

void fillContextMenu(QMenu& menu, ModelOpener& opener, const OpenModel& open, std::uint32_t chatTokens) {
    const std::uint32_t trained = open.model->spec.trainedContext;
    std::set<std::uint32_t> contexts{trained, open.context};
    const std::uint64_t longest = std::min<std::uint64_t>(std::uint64_t{trained} * 4, maxContext);
    for (std::uint32_t context = 64; context <= longest; context *= 2) {
        if (context >= trained / 64) {
            contexts.insert(context);
        }
    }
    for (const std::uint32_t context : contexts) {
        QString caption = QMenu::tr("%1 tokens").arg(countText(context));
        if (context < chatTokens) {
            caption += QMenu::tr(", shorter than this chat");
        } else if (context >= trained) {
            caption += context == trained ? QMenu::tr(", as trained") : QMenu::tr(", past its training");
        }
        addOption(menu, caption, context == open.context, opener, &SessionOptions::context, context)
            ->setEnabled(context >= chatTokens);
    }
}

void addGroups(QMenu& menu, const QList<Commands::Group>& groups) {
    for (const Commands::Group& group : groups) {
        menu.addSeparator();
        for (Command* command : group) {
            command->addTo(menu);
        }
    }
}

void fillAppearanceMenu(QMenu& menu, QSettings& settings) {
    for (const auto& [choice, caption] : {std::pair(ThemeChoice::System, QMenu::tr("&System theme")),
                                          std::pair(ThemeChoice::Light, QMenu::tr("Light &theme")),
                                          std::pair(ThemeChoice::Dark, QMenu::tr("Dar&k theme"))}) {
        addChoice(menu, caption, themeChoice() == choice, [choice = choice, &settings] {
            chooseTheme(choice);
            storeThemeChoice(settings, choice);
        })->setText(caption);
    }
    addLanguageMenu(menu, settings);
}

void addRunningOptions(QMenu& menu, Workbench& bench) {
    ModelOpener& opener = bench.opener;
    const SessionOptions& options = opener.options();
    QAction* exact = addOption(menu, {}, false, opener, &SessionOptions::exact, !options.exact);
    exact->setText(QMenu::tr("&Exact: float32 throughout"));
    exact->setChecked(options.exact);

    QMenu& formats = *menu.addMenu(QMenu::tr("Cache for&mat"));
    formats.setEnabled(!options.exact);
    for (const DType type : cacheTypes) {
        addOption(formats, QString::fromStdString(std::string(nameOf(type))), options.kvType == type, opener,
                  &SessionOptions::kvType, type);
    }
    if (const auto& open = opener.current(); open && !opener.isOpening()) {
        fillContextMenu(*menu.addMenu(QMenu::tr("Conte&xt")), opener, *open, bench.conversation.length());
    }
}

} // namespace

QAction* addChoice(QMenu& menu, const QString& caption, bool isChosen, const std::function<void()>& choose) {
    QAction* action = menu.addAction(plainCaption(caption), &menu, [=] {
        if (!isChosen) {
            choose();
        }
    });
    action->setCheckable(true);
    action->setChecked(isChosen);
    return action;
}

void fillModelMenu(QMenu& menu, const Commands& commands, Workbench& bench) {
    ModelOpener& opener = bench.opener;
    const auto addModel = [&](const QString& name, const QString& caption) {
        const QString shortened = menu.fontMetrics().elidedText(visibleText(caption), Qt::ElideMiddle, 420);
        menu.addAction(plainCaption(shortened), &opener, [&opener, name] { opener.open(name); });
    };
    addGroups(menu, {commands.library, commands.opening});
    menu.addSeparator();
    QStringList recent = opener.recent();
    for (const SampleModel& sample : sampleModels) {
        addModel(sample.name, sample.title);
        recent.removeAll(sample.name);
    }
    if (!recent.isEmpty()) {
        menu.addSeparator();
        menu.addAction(QMenu::tr("Recent"))->setEnabled(false);
    }
    for (const QString& name : std::as_const(recent)) {
        addModel(name, name);
    }
}

void fillSettingsMenu(QMenu& menu, Workbench& bench) {
    fillAppearanceMenu(menu, bench.settings);
    menu.addSeparator();
    addRunningOptions(menu, bench);
}

void addMenus(QMenuBar& bar, const Commands& commands, Workbench& bench) {
    const auto add = [&bar](const QString& title, const std::function<void(QMenu&)>& fill) {
        QMenu* menu = bar.addMenu(title);
        QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
            qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
            menu->clear();
            fill(*menu);
        });
    };
    add(QMenu::tr("&File"), [&commands](QMenu& menu) {
        addGroups(menu, {commands.chats});
        commands.fillChatMenu(*menu.addMenu(QMenu::tr("&This chat")));
        addGroups(menu, {commands.opening, commands.exporting, commands.leaving});
    });
    add(QMenu::tr("&Edit"), [&commands](QMenu& menu) {
        addGroups(menu, {commands.undoing, commands.clipboard, commands.finding, commands.messages});
    });
    add(QMenu::tr("&View"), [&commands, &bench](QMenu& menu) {
        addGroups(menu, {commands.pages, commands.panes});
        menu.addSeparator();
        fillAppearanceMenu(menu, bench.settings);
    });
    add(QMenu::tr("&Model"), [&commands, &bench](QMenu& menu) {
        fillModelMenu(menu, commands, bench);
        menu.addSeparator();
        fillDeviceMenu(*menu.addMenu(QMenu::tr("&Device")), bench.opener);
        addRunningOptions(menu, bench);
    });
    add(QMenu::tr("&Help"), [&commands](QMenu& menu) { addGroups(menu, {commands.help}); });
}

} // namespace lamella
