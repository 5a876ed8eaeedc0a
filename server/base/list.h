/* A circular doubly linked list whose links live inside its items. A head is a link too. */
#ifndef LIFED_BASE_LIST_H
#define LIFED_BASE_LIST_H

#include <stdbool.h>

#include "base/macros.h"

struct list {
    struct list *next, *previous;
};

static inline void list_init(struct list *link)
{
    link->next = link;
    link->previous = link;
}

/* Whether a head has no items, or an item is in no list. */
static inline bool list_is_empty(const struct list *link)
{
    return link->next == link;
}

static inline void list_append(struct list *head, struct list *link)
{
    link->next = head;
    link->previous = head->previous;
    head->previous->next = link;
    head->previous = link;
}

static inline void list_remove(struct list *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

/* Take the first link out and return it, or NULL. */
static inline struct list *list_take(struct list *head)
{
    struct list *link = head->next;
    if (link == head) {
        return NULL;
    }
    head->next = link->next;
    link->next->previous = head;
    list_init(link);
    return link;
}

/* Move every item of `from` to the end of `head`. */
static inline void list_move_all(struct list *head, struct list *from)
{
    if (!list_is_empty(from)) {
        from->next->previous = head->previous;
        head->previous->next = from->next;
        from->previous->next = head;
        head->previous = from->previous;
        list_init(from);
    }
}

/* Visit each link. The body may remove the current one, and no other. */
#define LIST_EACH(link, head)                                                                 \
    for (struct list * (link) = (head)->next, *link##_after = (link)->next; (link) != (head); \
         (link) = link##_after, link##_after = (link)->next)

#endif
