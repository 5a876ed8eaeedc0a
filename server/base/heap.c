/* A pairing heap. */
#include "base/heap.h"

#include <stddef.h>

/* Join two roots, either of which may be NULL. */
static struct heap_node *meld(struct heap_node *a, struct heap_node *b)
{
    if (a == NULL || b == NULL) {
        return a == NULL ? b : a;
    }
    struct heap_node *parent = b->key < a->key ? b : a;
    struct heap_node *child = parent == a ? b : a;
    child->next = parent->child;
    if (child->next != NULL) {
        child->next->previous = child;
    }
    child->previous = parent;
    parent->child = child;
    return parent;
}

/* Take the first of a chain of siblings, as a root. */
static struct heap_node *take(struct heap_node **chain)
{
    struct heap_node *node = *chain;
    if (node != NULL) {
        *chain = node->next;
        node->next = NULL;
        node->previous = NULL;
    }
    return node;
}

static struct heap_node *meld_siblings(struct heap_node *siblings)
{
    struct heap_node *pairs = NULL;
    while (siblings != NULL) {
        struct heap_node *first = take(&siblings);
        struct heap_node *pair = meld(first, take(&siblings));
        pair->next = pairs;
        pairs = pair;
    }
    struct heap_node *root = NULL;
    while (pairs != NULL) {
        root = meld(root, take(&pairs));
    }
    return root;
}

void heap_insert(struct heap_node **heap, struct heap_node *node, uint64_t key)
{
    *node = (struct heap_node){.key = key};
    *heap = meld(*heap, node);
}

void heap_remove(struct heap_node **heap, struct heap_node *node)
{
    struct heap_node *orphans = meld_siblings(node->child);
    if (node == *heap) {
        *heap = orphans;
        return;
    }
    *(node->previous->child == node ? &node->previous->child : &node->previous->next) = node->next;
    if (node->next != NULL) {
        node->next->previous = node->previous;
    }
    *heap = meld(*heap, orphans);
}
