#include "widgets/head_badges.h"

#include "analysis/head_scores.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

std::vector<HeadRole> badgedRoles(const HeadBadges& badges) {
    return badges.scores == nullptr ? std::vector<HeadRole>()
                                    : badges.scores->rolesOf(badges.layer, badges.head);
}

QString roleLine(HeadRole role, double score) {
    return QObject::tr("\n%1 head, score %2").arg(roleName(role), figureText(score, 2));
}

/// The same in every language, since a cell has room for one narrow letter.
QString roleLetter(HeadRole role) {
    return role == HeadRole::Induction ? "I" : role == HeadRole::PreviousToken ? "P" : "S";
}

} // namespace

QString roleName(HeadRole role) {
    return role == HeadRole::Induction       ? QObject::tr("Induction")
           : role == HeadRole::PreviousToken ? QObject::tr("Previous token")
                                             : QObject::tr("Sink");
}

QString HeadBadges::hint() const {
    QString lines;
    for (const HeadRole role : badgedRoles(*this)) {
        lines += roleLine(role, scores->of(role, layer, head));
    }
    return lines;
}

void takeBadge(Sketch& sketch, QRectF& row, HeadRole role, const QString& text) {
    const bool isLetter = text.size() == 1;
    const double height = std::min(row.height(), isLetter ? 13.0 : 17.0);
    const QFont font = textFont(isLetter ? 9 : 10, QFont::DemiBold);
    QRectF pill = takeLeft(row, isLetter ? 13 : textWidth(text, font) + 14, 3);
    pill = {pill.left(), std::round(pill.center().y() - height / 2), pill.width(), height};
    // Most heads are sinks, so theirs is the quietest.
    const QColor ground = role == HeadRole::Induction       ? theme().text
                          : role == HeadRole::PreviousToken ? blend(theme().quiet, theme().text, 0.2)
                                                            : theme().line;
    sketch.fill(pill, ground, height / 2);
    sketch.text(pill, text, role == HeadRole::Sink ? theme().quiet : theme().panel, font, Qt::AlignHCenter);
}

void HeadBadges::take(Sketch& sketch, QRectF& row, bool isNamed) const {
    QRectF taken = row;
    for (const HeadRole role : badgedRoles(*this)) {
        const bool fits = textWidth(roleName(role), textFont(10, QFont::DemiBold)) + 14 <= row.width();
        if (row.width() >= 13) {
            takeBadge(sketch, row, role, isNamed && fits ? roleName(role) : roleLetter(role));
        }
    }
    taken.setRight(row.left());
    if (!taken.isEmpty()) {
        sketch.spot({taken, hint().trimmed()});
    }
}

void HeadBadges::drawIn(Sketch& sketch, const QRectF& cell, const QColor& ink) const {
    const std::vector<HeadRole> roles = badgedRoles(*this);
    if (roles.empty() || cell.height() < 9 || cell.width() < 8) {
        return;
    }
    const bool isSink = roles.front() == HeadRole::Sink;
    QColor color = ink;
    color.setAlphaF(isSink ? 0.3F : 1);
    sketch.text({cell.right() - 9, cell.top(), 8, cell.height()}, roleLetter(roles.front()), color,
                textFont(8, isSink ? QFont::Normal : QFont::Bold), Qt::AlignHCenter);
}

} // namespace lamella
