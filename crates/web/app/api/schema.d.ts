// Generated from `researchx openapi` by `npm run api`. Do not edit.
export interface paths {
    "/api/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["runs.list"];
        put?: never;
        post: operations["runs.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["runs.get"];
        put?: never;
        post?: never;
        delete: operations["runs.delete"];
        options?: never;
        head?: never;
        patch: operations["runs.update"];
        trace?: never;
    };
    "/api/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["runs.stats"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["runs.events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.note"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/answer": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.answer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/approve": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.approve"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/sources": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.amend"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/continue": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.continue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/revise": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.revise"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/rerun": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.rerun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/overrule": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.overrule"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/diff": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["runs.diff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.verify"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/sources/{source}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["sources.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/sources/{source}/original": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["sources.original"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/sources/{source}/picture": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["sources.picture"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/exports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["exports.list"];
        put?: never;
        post: operations["exports.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/exports/{export}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["exports.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/audits": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["audits.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/manuscript": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["runs.manuscript"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/bundles/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["bundles.verify"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/checks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["claims.check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/snapshots/{sha256}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["snapshots.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/extractions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["files.extract"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/screenings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["records.screen"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/poolings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["studies.pool"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["search.all"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/whereabouts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["workspaces.locate"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/methodologies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["methods.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/methodologies/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["methods.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/suggestions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["methods.suggest"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workspace/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["workspace.changes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["log.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/log/installation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["log.installation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/log/{record}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["log.undo"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/sources": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.add"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.upload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/sync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.sync"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/reindex": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.reindex"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/move": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.move"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/remove": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.remove"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["library.get"];
        put?: never;
        post?: never;
        delete: operations["library.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["library.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/library/{collection}/document": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["library.document"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/search/library": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["library.search"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/extensions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["library.extensions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/memory": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["memory.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/memory/forget": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["memory.forget"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["tasks.list"];
        put?: never;
        post: operations["tasks.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tasks/{task}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["tasks.get"];
        put?: never;
        post?: never;
        delete: operations["tasks.delete"];
        options?: never;
        head?: never;
        patch: operations["tasks.update"];
        trace?: never;
    };
    "/api/tasks/{task}/evidence": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["tasks.attach"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/ticks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["ticks.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["ticks.change"];
        trace?: never;
    };
    "/api/runs/{id}/reword": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["runs.reword"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["versions.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/comments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["comments.list"];
        put?: never;
        post: operations["comments.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/comments/{comment}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["comments.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/shares": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["shares.list"];
        put?: never;
        post: operations["shares.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/runs/{id}/shares/{share}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["shares.revoke"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/shared/{secret}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["shares.open"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["chats.list"];
        put?: never;
        post: operations["chats.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats/{chat}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["chats.get"];
        put?: never;
        post?: never;
        delete: operations["chats.delete"];
        options?: never;
        head?: never;
        patch: operations["chats.update"];
        trace?: never;
    };
    "/api/chats/{chat}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["chats.events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats/{chat}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["chats.send"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats/{chat}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["chats.stop"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats/{chat}/turns/{turn}/cards/{card}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["chats.decide"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats/{chat}/brief": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["chats.brief"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/chats/{chat}/promote": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["chats.promote"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["tools.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["tools.set"];
        trace?: never;
    };
    "/api/outside": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["outside.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/outside/{server}/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["outside.tools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/outside/{server}/call": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["outside.call"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/items": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["items.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["items.edit"];
        trace?: never;
    };
    "/api/tree": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["library.tree"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reader": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reader.open"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reader/save": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reader.save"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["notes.list"];
        put?: never;
        post: operations["notes.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/notes/{note}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["notes.get"];
        put?: never;
        post?: never;
        delete: operations["notes.delete"];
        options?: never;
        head?: never;
        patch: operations["notes.update"];
        trace?: never;
    };
    "/api/merge/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["notes.merge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/notes/{note}/publish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["notes.publish"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plan": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["plan.list"];
        put?: never;
        post: operations["plan.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plan/{part}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["plan.delete"];
        options?: never;
        head?: never;
        patch: operations["plan.update"];
        trace?: never;
    };
    "/api/knowledge/learn": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["knowledge.learn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/knowledge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["knowledge.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["entities.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/entities/{entity}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["entities.get"];
        put?: never;
        post?: never;
        delete: operations["entities.delete"];
        options?: never;
        head?: never;
        patch: operations["entities.update"];
        trace?: never;
    };
    "/api/merge/entities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["entities.merge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/claims": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["claims.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/claims/{claim}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["claims.get"];
        put?: never;
        post?: never;
        delete: operations["claims.delete"];
        options?: never;
        head?: never;
        patch: operations["claims.update"];
        trace?: never;
    };
    "/api/graph": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["graph.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/canvas": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["canvas.arrange"];
        trace?: never;
    };
    "/api/canvas/notes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["canvas.add_note"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/canvas/notes/{note}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["canvas.delete_note"];
        options?: never;
        head?: never;
        patch: operations["canvas.update_note"];
        trace?: never;
    };
    "/api/comparisons": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["comparisons.list"];
        put?: never;
        post: operations["comparisons.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/comparisons/{comparison}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["comparisons.get"];
        put?: never;
        post?: never;
        delete: operations["comparisons.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reviews.list"];
        put?: never;
        post: operations["reviews.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reviews.get"];
        put?: never;
        post?: never;
        delete: operations["reviews.delete"];
        options?: never;
        head?: never;
        patch: operations["reviews.update"];
        trace?: never;
    };
    "/api/reviews/{review}/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/records": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reviews.records"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/decisions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.decide"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/proposals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.propose"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/acceptances": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.accept"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/texts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.attach"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/studies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reviews.studies"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/extractions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.extract"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/numbers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["reviews.set_number"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/appraisals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.appraise"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/judgements": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["reviews.judge_bias"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/results": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reviews.results"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/reports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reviews.report"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/reviews/{review}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["reviews.export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["schedules.list"];
        put?: never;
        post: operations["schedules.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/schedules/{schedule}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["schedules.delete"];
        options?: never;
        head?: never;
        patch: operations["schedules.update"];
        trace?: never;
    };
    "/api/schedules/{schedule}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["schedules.run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/watches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["watches.list"];
        put?: never;
        post: operations["watches.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/watches/{watch}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["watches.delete"];
        options?: never;
        head?: never;
        patch: operations["watches.update"];
        trace?: never;
    };
    "/api/watches/{watch}/check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["watches.check"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/inbox": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["inbox.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/inbox/{hit}/review": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["inbox.review"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/trash": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["trash.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/trash/{deletion}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["trash.restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/uploads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["uploads.list"];
        put?: never;
        post: operations["uploads.create"];
        delete: operations["uploads.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["sessions.create"];
        delete: operations["sessions.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/session/options": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["sessions.options"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/session/oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["sessions.begin_oidc"];
        put?: never;
        post: operations["sessions.finish_oidc"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["me.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["me.update"];
        trace?: never;
    };
    "/api/me/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["keys.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/me/keys/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["keys.set"];
        post?: never;
        delete: operations["keys.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["tokens.list"];
        put?: never;
        post: operations["tokens.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tokens/{token}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["tokens.revoke"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["users.list"];
        put?: never;
        post: operations["users.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/users/{user}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["users.update"];
        trace?: never;
    };
    "/api/workspaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["workspaces.create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workspace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete: operations["workspaces.delete"];
        options?: never;
        head?: never;
        patch: operations["workspaces.rename"];
        trace?: never;
    };
    "/api/workspaces/{place}/leave": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["workspaces.leave"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workspace/overrides": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["workspaces.overrides"];
        put: operations["workspaces.override"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["workspaces.update_overrides"];
        trace?: never;
    };
    "/api/workspace/members": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["members.list"];
        put?: never;
        post: operations["members.add"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/workspace/members/{user}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["members.set"];
        post?: never;
        delete: operations["members.remove"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/models/embedded": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["models.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/models/embedded/pull": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["models.pull"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/config": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["config.show"];
        put?: never;
        post: operations["config.add"];
        delete?: never;
        options?: never;
        head?: never;
        patch: operations["config.set"];
        trace?: never;
    };
    "/api/config/settings/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["config.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/secrets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["secrets.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/secrets/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["secrets.set"];
        post?: never;
        delete: operations["secrets.delete"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["agents.list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/providers/find": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["providers.find"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/diagnostics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["doctor.run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/storage/gc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["storage.collect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/config/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["config.status"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/models/chat": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["models.chat"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["health.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["metrics.get"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Run: {
            id: components["schemas"]["RunId"];
            question: string;
            title: string;
            method: string;
            dials: components["schemas"]["Dials"];
            options: components["schemas"]["RunOptions"];
            parent: components["schemas"]["RunId"] | null;
            workspace: string;
            owner: string;
            topic: string | null;
            tags: string[];
            archived: boolean;
            hidden_images: string[];
            revision: number;
            detached: boolean;
            attempt: number;
            root: components["schemas"]["RunId"] | null;
            retry_at: string | null;
            elapsed_ms: number;
            status: components["schemas"]["Status"];
            phase: components["schemas"]["Phase"];
            outcome: components["schemas"]["Outcome"] | null;
            created_at: string;
            verified_at: string | null;
            clarifications: components["schemas"]["Clarification"][];
            plan: components["schemas"]["Plan"] | null;
            estimate: components["schemas"]["Usage"] | null;
            next_round: components["schemas"]["Plan"] | null;
            document: components["schemas"]["ReportDocument"];
            report: string;
            summary: string;
            writer: components["schemas"]["Writer"];
            needs: components["schemas"]["Need"][];
            findings: components["schemas"]["Finding"][];
            claims: components["schemas"]["Claim"][];
            tally: components["schemas"]["Tally"];
            rejected: components["schemas"]["Rejected"][];
            disagreements: components["schemas"]["Disagreement"][];
            open_questions: string[];
            review: components["schemas"]["Review"] | null;
            uncited: string[];
            sources: components["schemas"]["Source"][];
            unread: components["schemas"]["Unread"][];
            queries: string[];
            workers: components["schemas"]["Worker"][];
            reused: components["schemas"]["Reuse"][];
            usage: components["schemas"]["Usage"];
            provenance: components["schemas"]["Provenance"];
            notes: string[];
            warnings: string[];
            error: components["schemas"]["Error"] | null;
        };
        RunId: string;
        Dials: {
            depth: number;
            breadth: number;
            sources: components["schemas"]["SourceClass"][];
            recency: string;
            quality: components["schemas"]["QualityFloor"];
            perspectives: number;
            counter_evidence: components["schemas"]["CounterEvidence"];
            corroboration: number;
            verification: components["schemas"]["Verification"];
            format: components["schemas"]["ReportFormat"];
            oversight: components["schemas"]["Oversight"];
            budget: components["schemas"]["Budget"];
        };
        SourceClass: ("web" | "scholarly" | "code") | "library";
        QualityFloor: "any" | "reputable" | "peer-reviewed";
        CounterEvidence: "off" | "seek" | "adversarial";
        Verification: "anchor" | "entail" | "full";
        ReportFormat: "memo" | "executive" | "survey" | "review" | "fact-check" | "perspectives" | "matrix" | "answer";
        Oversight: "auto" | "plan" | "round";
        Budget: {
            seconds: number | null;
            tokens: number | null;
            pages: number | null;
            money: number | null;
        };
        RunOptions: {
            language: components["schemas"]["Language"] | null;
            search_language: components["schemas"]["Language"] | null;
            allow_domains: string[];
            deny_domains: string[];
            providers: string[];
            whole_searches: boolean;
        };
        Language: string;
        Status: "queued" | "running" | "awaiting_input" | "awaiting_approval" | "paused" | "cancelling" | "cancelled" | "retry_waiting" | "completed" | "failed" | "timed_out" | "retry_exhausted";
        Phase: "planning" | "awaiting_approval" | "searching" | "extracting" | "reflecting" | "synthesizing" | "verifying" | "done";
        Outcome: ("answered" | "no_evidence") | "partial";
        Clarification: {
            question: string;
            assumption: string;
            answer: string | null;
        };
        Plan: {
            title?: string | null;
            situation?: string[];
            needs?: string[];
            include?: string[];
            exclude?: string[];
            players?: string[];
            columns?: string[];
            sub_questions: components["schemas"]["SubQuestion"][];
        };
        SubQuestion: {
            heading: string;
            question: string;
            queries: string[];
        };
        Usage: {
            model_calls: number;
            prompt_tokens: number;
            completion_tokens: number;
            searches: number;
            pages: number;
            money: number;
        };
        ReportDocument: {
            title: string;
            empty_reason: components["schemas"]["EmptyReason"] | null;
            references: string[];
            independent_sources: number;
            sections: components["schemas"]["ReportSection"][];
            version: number;
            language: components["schemas"]["Language"] | null;
            is_right_to_left: boolean;
            quoted: string[];
            messages: {
                [key: string]: string;
            };
        };
        EmptyReason: "nothing_found" | "failed" | "stopped" | "nothing_cited" | "nothing_read" | "nothing_included" | "nothing_relevant";
        ReportSection: {
            id: string;
            role: components["schemas"]["SectionRole"];
            heading: string;
            blocks: components["schemas"]["ReportBlock"][];
            sections: components["schemas"]["ReportSection"][];
        };
        SectionRole: ("dead_links" | "uncited" | "searches" | "disagreements" | "open_questions" | "assumptions" | "protocol" | "search_log" | "flow" | "screening" | "sources" | "inferences" | "unread" | "notes" | "evidence") | "summary" | "body" | "audited" | "manuscript" | "manuscript_references";
        ReportBlock: {
            type: "paragraph";
            claims: string[];
        } | {
            type: "list";
            style: components["schemas"]["ListStyle"];
            items: string[][];
        } | {
            type: "table";
            table: components["schemas"]["Table"];
        } | {
            type: "timeline";
            table: components["schemas"]["Table"];
        } | {
            type: "code";
            language: string | null;
            claim: string;
        } | {
            type: "chart";
            chart: components["schemas"]["Chart"];
        } | {
            type: "figure";
            figure: components["schemas"]["Figure"];
        } | {
            type: "remark";
            ruling: components["schemas"]["FactRuling"] | null;
            text: string;
        } | {
            type: "audited";
            verdict: components["schemas"]["Verdict"];
            claims: string[];
        } | {
            type: "manuscript";
            sentences: components["schemas"]["ManuscriptSentence"][];
        } | {
            type: "texts";
            texts: string[];
        } | {
            type: "queries";
            queries: string[];
        } | {
            type: "unread";
            pages: components["schemas"]["Unread"][];
        } | {
            type: "disagreements";
        } | {
            type: "protocol";
        } | {
            type: "search_log";
        } | {
            type: "flow";
            stages: components["schemas"]["FlowStage"][];
        } | {
            type: "screening";
        } | {
            type: "inferences";
            claims: string[];
        } | {
            type: "references";
        } | {
            type: "notes";
            notes: components["schemas"]["ReportNote"][];
        } | {
            type: "evidence";
            claims: string[];
        };
        ListStyle: ("bullets" | "numbers") | "checklist";
        Table: {
            columns: string[];
            rows: components["schemas"]["Cell"][][];
        };
        Cell: {
            type: "label";
            text: string;
        } | {
            type: "claims";
            claims: string[];
        } | {
            type: "not_found";
        } | {
            type: "ruling";
            ruling: components["schemas"]["FactRuling"];
        };
        FactRuling: "supported" | "refuted" | "mixed" | "unverifiable";
        Chart: {
            title: string;
            bars: components["schemas"]["Bar"][];
        };
        Bar: {
            label: string;
            value: number;
            claim: string;
        };
        Figure: {
            caption: string;
            columns: string[];
            rows: components["schemas"]["FigureRow"][];
        };
        FigureRow: {
            label: string;
            drawing: components["schemas"]["Drawing"];
            values: string[];
            study: string | null;
            claims: string[];
        };
        Drawing: {
            width: number;
            height: number;
            shapes: components["schemas"]["Shape"][];
            sketch: string;
        };
        Shape: {
            type: "polygon";
            corners: number[][];
            tone: components["schemas"]["Tone"];
        } | {
            type: "text";
            at: number[];
            text: string;
            tone: components["schemas"]["Tone"];
        };
        Tone: ("ink" | "faint" | "accent" | "good" | "caution" | "bad") | "paper";
        Verdict: ("unsupported" | "contradicted") | "supported" | "partial" | "inference" | "unchecked";
        ManuscriptSentence: {
            text: string;
            paragraph: number;
            claim: string | null;
            is_uncited: boolean;
            setting: components["schemas"]["ManuscriptSetting"];
        };
        ManuscriptSetting: {
            type: "paragraph";
        } | {
            type: "item";
            depth: number;
            number: number | null;
        } | {
            type: "row";
            cells: string[];
            is_header: boolean;
        };
        Unread: {
            url: string;
            reason: string;
            liveness: components["schemas"]["Liveness"];
        };
        Liveness: ("live" | "dead") | "stale" | "unknown";
        FlowStage: {
            phase: components["schemas"]["FlowPhase"];
            reached: components["schemas"]["FlowCount"][];
            dropped: components["schemas"]["FlowCount"][];
        };
        FlowPhase: "identification" | "screening" | "included";
        FlowCount: {
            label: string;
            count: number;
            is_part: boolean;
        };
        ReportNote: {
            type: "warning";
            text: string;
        } | {
            type: "method";
            text: string;
        } | {
            type: "reused";
            reuse: components["schemas"]["Reuse"];
        } | {
            type: "legend";
            verdict: components["schemas"]["Verdict"];
        } | {
            type: "quoted";
        } | {
            type: "rejected";
            count: number;
        } | {
            type: "checked_again";
            at: string;
        };
        Reuse: {
            run: components["schemas"]["RunId"];
            question: string;
            sources: string[];
            claims: string[];
        };
        Writer: "model" | "extractive" | "mixed" | "audited";
        Need: {
            text: string;
            status: components["schemas"]["NeedStatus"];
            claims: string[];
        };
        NeedStatus: "met" | "partly" | "unmet";
        Finding: {
            id: string;
            heading: string;
            level: number;
            claims: string[];
            remark: string | null;
            ruling: components["schemas"]["FactRuling"] | null;
            table: components["schemas"]["Table"] | null;
        };
        Claim: {
            id: string;
            text: string;
            verdict: components["schemas"]["Verdict"];
            confidence: number;
            reason: string;
            citations: components["schemas"]["Citation"][];
            verbatim: boolean;
            premises: string[];
            remarks: string[];
            sums?: string[];
            edit?: components["schemas"]["ClaimEdit"] | null;
        };
        Citation: {
            source: string;
            quote: string;
            start: number;
            end: number;
            page: number | null;
        };
        ClaimEdit: {
            by: string;
            at: string;
            is_analysis: boolean;
        };
        Tally: {
            supported: number;
            partial: number;
            inference: number;
            unchecked: number;
            unsupported: number;
            contradicted: number;
        };
        Rejected: {
            text: string;
            reason: string;
            replacement: string | null;
        };
        Disagreement: {
            first: components["schemas"]["Citation"];
            second: components["schemas"]["Citation"];
            reason: string;
        };
        Review: {
            searched_at: string;
            searches: components["schemas"]["LoggedSearch"][];
            records: components["schemas"]["Screening"][];
            flow: components["schemas"]["Flow"];
            stored_as: string | null;
        };
        LoggedSearch: {
            database: string;
            query: string | null;
            records: number;
            failure: string | null;
            is_whole: boolean;
        };
        Screening: {
            id: string;
            key: string;
            title: string;
            url: string;
            fate: components["schemas"]["Fate"];
            reason: string;
            decided_by: components["schemas"]["Decider"];
            proposal: components["schemas"]["Proposal"] | null;
            has_full_text: boolean;
        };
        Fate: ("duplicate" | "undecided" | "excluded_on_abstract" | "not_retrieved" | "excluded_on_full_text" | "included") | "awaiting_full_text";
        Decider: "rule" | "model" | "person";
        Proposal: {
            included: boolean;
            reason: string;
            quote: string;
        };
        Flow: {
            identified: number;
            duplicates: number;
            beyond_limit: number;
            undecided: number;
            screened: number;
            excluded_on_abstract: number;
            sought: number;
            awaiting_full_text: number;
            not_retrieved: number;
            assessed: number;
            excluded_on_full_text: number;
            included: number;
        };
        Source: {
            id: string;
            url: string;
            title: string;
            sha256: components["schemas"]["Digest"];
            raw_sha256: components["schemas"]["Digest"];
            format: components["schemas"]["Format"];
            retrieved_at: string;
            authors: string[];
            published: string | null;
            publisher: string | null;
            volume?: string | null;
            issue?: string | null;
            page_range?: string | null;
            doi: string | null;
            pmid: string | null;
            language: string | null;
            image: string | null;
            liveness: components["schemas"]["Liveness"];
            liveness_reason: string | null;
            archive_url: string | null;
            retraction: components["schemas"]["Retraction"];
            quality: components["schemas"]["Quality"];
            duplicate_of: string | null;
            abstract_only: boolean;
        };
        Digest: string;
        Format: "html" | "pdf" | "markdown" | "text" | "code" | "docx" | "pptx" | "odt" | "rtf" | "jats" | "eml" | "mhtml" | "epub" | "csv" | "xlsx" | "jsonl" | "ris" | "bibtex";
        Retraction: {
            status: components["schemas"]["RetractionStatus"];
            detail: string | null;
        };
        RetractionStatus: ("clear" | "corrected" | "retracted") | "unchecked" | "concern";
        Quality: {
            kind: components["schemas"]["SourceKind"];
            level: components["schemas"]["QualityLevel"];
            reasons: string[];
        };
        SourceKind: ("journal" | "preprint" | "documentation" | "reference" | "news" | "blog" | "forum" | "web") | "institution" | "document";
        QualityLevel: ("low" | "medium" | "high") | "unrated";
        Worker: {
            id: string;
            question: string;
            state: components["schemas"]["WorkerState"];
            queries: string[];
            finds: string[];
            usage: components["schemas"]["Usage"];
        };
        WorkerState: "searching" | "reading" | "reflecting" | "writing" | "done";
        Provenance: {
            version: string;
            models: {
                [key: string]: string;
            };
            providers: {
                [key: string]: string;
            };
            documents: string[];
            prompts: {
                [key: string]: string;
            };
        };
        Error: {
            code: components["schemas"]["ErrorCode"];
            message: string;
            hint: string;
        };
        ErrorCode: "FEATURE_DISABLED" | "MISSING_CREDENTIALS" | "PROVIDER_UNAVAILABLE" | "RATE_LIMITED" | "PROVIDER_TIMEOUT" | "RUN_CANCELLED" | "RETRY_EXHAUSTED" | "INVALID_TRANSITION" | "CONFLICT" | "NON_RETRYABLE_PROVIDER_ERROR" | "INVALID_INPUT" | "LIMIT_EXCEEDED" | "DISK_FULL" | "NOT_FOUND" | "UNAUTHORIZED" | "FORBIDDEN" | "INTERNAL_ERROR";
        RunList: {
            runs: components["schemas"]["RunSummary"][];
            next: components["schemas"]["Cursor"] | null;
        };
        RunSummary: {
            id: components["schemas"]["RunId"];
            question: string;
            method: string;
            status: components["schemas"]["Status"];
            phase: components["schemas"]["Phase"];
            outcome: components["schemas"]["Outcome"] | null;
            created_at: string;
            usage: components["schemas"]["Usage"];
            workspace: string;
            owner: string;
            topic: string | null;
            tags: string[];
            archived: boolean;
            hidden_images: string[];
            revision: number;
            detached: boolean;
            attempt: number;
            root: components["schemas"]["RunId"] | null;
            retry_at: string | null;
            elapsed_ms: number;
            excerpt: string;
            tally: components["schemas"]["Tally"];
            quoted: number;
            pictured: string[];
        };
        Cursor: string;
        Stats: {
            counts: {
                awaiting_approval?: number;
                awaiting_input?: number;
                cancelled?: number;
                cancelling?: number;
                completed?: number;
                failed?: number;
                paused?: number;
                queued?: number;
                retry_exhausted?: number;
                retry_waiting?: number;
                running?: number;
                timed_out?: number;
            };
            typical: {
                [key: string]: components["schemas"]["Typical"];
            };
        };
        Typical: {
            runs: number;
            seconds: number;
            tokens: number;
            money: number;
        };
        EventList: {
            events: components["schemas"]["Event"][];
            has_more: boolean;
            status: components["schemas"]["Status"];
        };
        Event: {
            seq: number;
            at: string;
        } & ({
            type: "status";
            status: components["schemas"]["Status"];
        } | {
            type: "phase";
            phase: components["schemas"]["Phase"];
        } | {
            type: "planned";
            questions: string[];
        } | {
            type: "worker";
            worker: components["schemas"]["Worker"];
        } | {
            type: "recalled";
            run: components["schemas"]["RunId"];
            question: string;
        } | {
            type: "indexed";
            documents: number;
            unreadable: number;
        } | {
            type: "searched";
            query: string;
            provider: string;
            hits: number;
        } | {
            type: "read";
            url: string;
            title: string;
        } | {
            type: "unread";
            url: string;
            reason: string;
        } | {
            type: "opened";
            worker: string;
            url: string;
        } | {
            type: "found";
            worker: string;
            url: string;
            quote: string;
        } | {
            type: "outlined";
            section: string;
            heading: string;
        } | {
            type: "drafted";
            heading: string;
            claims: number;
        } | {
            type: "written";
            section: string;
            heading: string;
            claims: components["schemas"]["WrittenClaim"][];
        } | {
            type: "checked";
            text: string;
            verdict: components["schemas"]["Verdict"];
        } | {
            type: "rejected";
            text: string;
            reason: string;
        } | {
            type: "spent";
            usage: components["schemas"]["Usage"];
        } | {
            type: "warning";
            message: string;
        } | {
            type: "verified";
            live: number;
            not_live: number;
        } | {
            type: "retrying";
            attempt: number;
            reason: string;
        } | {
            type: "amended";
            added: string[];
            excluded: string[];
        } | {
            type: "note";
            author: string;
            text: string;
        });
        WrittenClaim: {
            text: string;
            verdict: components["schemas"]["Verdict"];
        };
        Deleted: {
            deleted: string;
            deletion?: string;
            erased_after?: string;
            kept_by?: components["schemas"]["Holder"][];
            notice?: string;
        };
        Holder: {
            kind: string;
            id: string;
        };
        Diff: {
            before: components["schemas"]["RunId"];
            after: components["schemas"]["RunId"];
            added: components["schemas"]["Claim"][];
            dropped: components["schemas"]["Claim"][];
            changed: components["schemas"]["Change"][];
            unchanged: number;
            rulings: components["schemas"]["Reversal"][];
            sources_added: string[];
            sources_dropped: string[];
        };
        Change: {
            before: components["schemas"]["Claim"];
            after: components["schemas"]["Claim"];
        };
        Reversal: {
            statement: string;
            before: components["schemas"]["FactRuling"];
            after: components["schemas"]["FactRuling"];
        };
        SourceText: {
            source: components["schemas"]["Source"];
            text: string;
            blocks: components["schemas"]["Block"][];
            pages: number[];
        };
        Block: {
            kind: components["schemas"]["BlockKind"];
            range: components["schemas"]["Range_of_uint"];
        };
        BlockKind: ("paragraph" | "list_item" | "code") | {
            heading: number;
        } | "table_row";
        Range_of_uint: {
            start: number;
            end: number;
        };
        File: {
            file_name: string;
            media_type: string;
            content: string;
        };
        StoredExport: {
            id: string;
            owner: string;
            created_at: string;
            format: components["schemas"]["ExportFormat"];
            style: string | null;
            file_name: string;
            bytes: number;
            sha256: components["schemas"]["Digest"];
            warnings: string[];
        };
        ExportFormat: ("markdown" | "pdf" | "docx" | "json") | "html" | "pptx" | "ledger" | "checklist" | "bibtex" | "ris" | "csv" | "screening" | "bundle";
        ExportList: {
            exports: components["schemas"]["StoredExport"][];
            next: components["schemas"]["Cursor"] | null;
        };
        Manuscript: {
            lines: components["schemas"]["ManuscriptLine"][];
        };
        ManuscriptLine: {
            text: string;
            paragraph: number;
            claim: string | null;
            is_uncited: boolean;
            setting: components["schemas"]["ManuscriptSetting"];
            heading: string;
            headings: components["schemas"]["ManuscriptHeading"][];
            urls: string[];
        };
        ManuscriptHeading: {
            level: number;
            text: string;
        };
        BundleProof: {
            intact: boolean;
            sha256: components["schemas"]["Digest"];
            run: components["schemas"]["RunId"];
            question: string;
            tally: components["schemas"]["Tally"];
            quotes: number;
            snapshots: number;
            problems: string[];
        };
        PairVerdict: {
            id: unknown;
            verdict: components["schemas"]["Verdict"];
            score: number;
            confidence: number;
            reason: string;
            quotes: string[];
            warnings: string[];
        };
        Extracted: {
            path: components["schemas"]["FileRef"];
            title: string;
            text: string;
            format: components["schemas"]["Format"];
            authors: string[];
            published: string | null;
            publisher: string | null;
            volume?: string | null;
            issue?: string | null;
            page_range?: string | null;
            doi: string | null;
            pmid: string | null;
            language: string | null;
            image: string | null;
            warnings: string[];
            pages: number[];
            tables: components["schemas"]["SourceTable"][];
        };
        FileRef: string;
        SourceTable: {
            range: components["schemas"]["Range_of_uint"];
            page: number | null;
            caption: string[];
            header: string[];
            rows: string[][];
            readable: boolean;
        };
        Screening2: {
            records: components["schemas"]["ScreenedRecord"][];
            warnings: string[];
            converted: components["schemas"]["Converted"][];
            stopping: components["schemas"]["Stopping"];
        };
        ScreenedRecord: {
            id: string;
            score: number;
            included: boolean | null;
            duplicate_of: string | null;
            title: string;
            year: number | null;
            abstract: string;
        };
        Converted: {
            line: number;
            place: string;
            id: string;
            title: string;
        };
        Stopping: {
            recall: number;
            confidence: number;
            may_stop: boolean;
        };
        Pooled: {
            measure: components["schemas"]["Measure"];
            studies: number;
            estimate: number;
            low: number;
            high: number;
            tau2: number;
            i2: number;
            q: number;
            prediction_interval: number[];
            fixed: components["schemas"]["Estimate"];
            effects: components["schemas"]["StudyEffect"][];
            left_out: string[];
        };
        Measure: ("rr" | "or" | "rd" | "md") | "smd";
        Estimate: {
            estimate: number;
            low: number;
            high: number;
        };
        StudyEffect: {
            study: string;
            estimate: number;
            low: number;
            high: number;
            weight: number;
        };
        Matches: {
            runs: components["schemas"]["RunMatch"][];
            claims: components["schemas"]["RunMatch"][];
            library: components["schemas"]["Hit"][];
            aliased: components["schemas"]["AliasMatch"][];
            notes: components["schemas"]["TextMatch"][];
            tasks: components["schemas"]["TextMatch"][];
            warnings: string[];
        };
        RunMatch: {
            run: components["schemas"]["RunId"];
            question: string;
            claim: string | null;
            verdict: components["schemas"]["Verdict"] | null;
            text: string;
            created_at: string;
            repeats: number;
        };
        Hit: {
            key: string;
            score: number;
            text: string;
            start: number;
            end: number;
            heading: string | null;
            page: number | null;
            citations: number;
            title: string;
            url: string;
            collection: string;
            sha256: components["schemas"]["Digest"];
        };
        AliasMatch: {
            link: components["schemas"]["Link"];
            hit: components["schemas"]["Hit"] | null;
        };
        Link: {
            target: components["schemas"]["Target"];
            title: string;
            home: components["schemas"]["Home"] | null;
        };
        Target: {
            kind: "library";
        } | {
            kind: "collection";
            collection: string;
        } | {
            kind: "document";
            collection: string;
            document: string;
        } | {
            kind: "run";
            run: components["schemas"]["RunId"];
        };
        Home: {
            workspace: string;
            by: string;
        };
        TextMatch: {
            id: string;
            title: string;
            excerpt: string;
            updated_at: string;
        };
        Whereabouts: {
            workspaces: string[];
        };
        MethodList: {
            methods: components["schemas"]["Method"][];
            problems: components["schemas"]["Error"][];
        };
        Method: {
            id: string;
            name: string;
            purpose: string;
            not_for: string;
            with_model: string;
            suits: string[];
            dials: components["schemas"]["Dials"];
        };
        MethodDetail: {
            id: string;
            name: string;
            purpose: string;
            not_for: string;
            with_model: string;
            suits: string[];
            dials: components["schemas"]["Dials"];
            toml: string;
        };
        Suggestion: {
            id: string;
            name: string;
            purpose: string;
            not_for: string;
            with_model: string;
            suits: string[];
            dials: components["schemas"]["Dials"];
            because: string[];
        };
        ChangeEvents: {
            events: components["schemas"]["ChangeEvent"][];
        };
        ChangeEvent: {
            type: "start";
            seq: number;
        } | {
            type: "change";
            seq: number;
            action: string;
            method: string;
            path: string;
        };
        AuditLog: {
            records: components["schemas"]["LogEntry"][];
            next: components["schemas"]["Cursor"] | null;
        };
        LogEntry: {
            id: string;
            at: string;
            user: string;
            actor: string;
            via: string;
            action: string;
            input: unknown;
            fingerprint?: string | null;
            error: components["schemas"]["ErrorCode"] | null;
            inverse: components["schemas"]["Call"] | null;
            is_undone: boolean;
            about: string[];
            subject: string | null;
            may_undo: boolean;
        };
        Call: {
            action: string;
            input: unknown;
            fingerprint?: string | null;
        };
        Undone: {
            undone: components["schemas"]["AuditRecord"];
        };
        AuditRecord: {
            id: string;
            at: string;
            user: string;
            actor: string;
            via: string;
            action: string;
            input: unknown;
            fingerprint?: string | null;
            error: components["schemas"]["ErrorCode"] | null;
            inverse: components["schemas"]["Call"] | null;
            is_undone: boolean;
            about: string[];
        };
        Imported: {
            collection: string;
            added: number;
            updated: number;
            unchanged: number;
            removed: number;
            skipped: number;
            embedded: number;
            failed: components["schemas"]["Failed"][];
            warnings: string[];
        };
        Failed: {
            url: string;
            error: components["schemas"]["Error"];
        };
        Moved: {
            collection: string;
            documents: string[];
            warnings: string[];
        };
        Removed: {
            collection: string;
            removed: number;
            deletion: string;
            erased_after: string;
            kept_by: components["schemas"]["Holder"][];
            notice: string;
        };
        CollectionList: {
            collections: components["schemas"]["CollectionSummary"][];
        };
        CollectionSummary: {
            name: string;
            documents: number;
            passages: number;
            embedded: number;
            embedder: string | null;
            citations: number;
        };
        CollectionDetail: {
            collection: components["schemas"]["CollectionSummary"];
            sources: string[];
            excluded: string[];
            failed: components["schemas"]["Failed"][];
            documents: components["schemas"]["DocumentSummary"][];
        };
        DocumentSummary: {
            number: number;
            key: string;
            url: string;
            title: string;
            passages: number;
            citations: number;
        };
        DocumentDetail: {
            key: string;
            url: string;
            title: string;
            sha256: components["schemas"]["Digest"];
            format: components["schemas"]["Format"];
            authors: string[];
            published: string | null;
            publisher: string | null;
            volume?: string | null;
            issue?: string | null;
            page_range?: string | null;
            doi: string | null;
            pmid: string | null;
            language: string | null;
            image: string | null;
            read_at: string;
            warnings: string[];
            citations: number;
            passages: components["schemas"]["PassageDetail"][];
        };
        PassageDetail: {
            text: string;
            start: number;
            end: number;
            heading: string | null;
            page: number | null;
            citations: number;
        };
        Searched: {
            hits: components["schemas"]["Hit"][];
            applied: components["schemas"]["Applied"];
            warnings: string[];
        };
        Applied: {
            expand: number;
            hyde: number;
            rerank: boolean;
            semantic: boolean;
            variants: string[];
            notes: string[];
        };
        ExtensionList: {
            extensions: string[];
        };
        MemoryList: {
            scope: components["schemas"]["MemoryScope"];
            memories: components["schemas"]["Remembered"][];
        };
        MemoryScope: ("off" | "workspace") | "global";
        Remembered: {
            run: components["schemas"]["RunId"];
            question: string;
            scope: components["schemas"]["MemoryScope"];
            remembered_at: string;
            fresh: boolean;
        };
        Forgotten: {
            forgotten: number;
        };
        Task: {
            id: string;
            title: string;
            description: string;
            priority: components["schemas"]["Priority"];
            status: components["schemas"]["TaskStatus"];
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            evidence: components["schemas"]["Attachment"][];
        };
        Priority: "low" | "medium" | "high" | "urgent";
        TaskStatus: "open" | "closed";
        Attachment: {
            run: components["schemas"]["RunId"];
            question: string;
            finding: string | null;
            heading: string;
            claims: components["schemas"]["AttachedClaim"][];
            report: string | null;
        };
        AttachedClaim: {
            id: string;
            text: string;
            verdict: components["schemas"]["Verdict"];
            reason: string;
            verbatim: boolean;
            quotes: components["schemas"]["AttachedQuote"][];
        };
        AttachedQuote: {
            source: string;
            quote: string;
            start: number;
            end: number;
            page: number | null;
            title: string;
            url: string;
            sha256: components["schemas"]["Digest"];
            is_own: boolean;
            doi: string | null;
            pmid: string | null;
        };
        TaskList: {
            tasks: components["schemas"]["Task"][];
            next: components["schemas"]["Cursor"] | null;
        };
        TickList: {
            ticks: components["schemas"]["Tick"][];
        };
        Tick: {
            claim: string;
            user: string;
            by: string;
            at: string;
        };
        VersionList: {
            versions: components["schemas"]["ReportVersion"][];
            newest: components["schemas"]["RunId"];
        };
        ReportVersion: {
            run: components["schemas"]["RunId"];
            by: string;
            at: string;
            status: components["schemas"]["Status"];
            change: components["schemas"]["VersionChange"] | null;
        };
        VersionChange: {
            type: "edit";
            claim: string;
        } | {
            type: "revision";
            instruction: string;
        };
        ClaimComment: {
            id: string;
            user: string;
            by: string;
            at: string;
            run: components["schemas"]["RunId"];
            claim: string | null;
            sentence: string;
            text: string;
        };
        CommentList: {
            comments: components["schemas"]["ClaimComment"][];
        };
        ShareList: {
            shares: components["schemas"]["ShareLink"][];
            private_documents: components["schemas"]["QuotedDocument"][];
        };
        ShareLink: {
            id: string;
            owner: string;
            created_at: string;
        };
        QuotedDocument: {
            id: string;
            title: string;
            quotes: number | null;
        };
        IssuedShare: {
            id: string;
            owner: string;
            created_at: string;
            path: string;
            url: string | null;
        };
        Conversation: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            title: string;
            pins: components["schemas"]["Link"][];
            planned?: string[];
            workspace: string;
            implicit: components["schemas"]["Link"][];
            turns: components["schemas"]["FiledTurn"][];
        };
        FiledTurn: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            text: string;
            subject: string;
            state: components["schemas"]["TurnState"];
            agent: string | null;
            reasoning_effort: string | null;
            retrieval: components["schemas"]["EffortRequest"];
            mode: string;
            applied: components["schemas"]["Applied"] | null;
            model: string | null;
            open: components["schemas"]["Link"][];
            cards: components["schemas"]["Card"][];
            claims: components["schemas"]["AttachedClaim"][];
            blocks: components["schemas"]["ReportBlock"][];
            cited: components["schemas"]["Link"][];
            rejected: components["schemas"]["Rejected"][];
            warnings: string[];
            usage: components["schemas"]["Usage"];
            error: components["schemas"]["Error"] | null;
        };
        TurnState: ("thinking" | "searching" | "writing" | "answered" | "stopped" | "failed") | "no_evidence" | "acted";
        EffortRequest: {
            mode: components["schemas"]["Mode"] | null;
            expand: number | null;
            hyde: number | null;
            rerank: components["schemas"]["Rerank"] | null;
        };
        Mode: "quick" | "standard" | "thorough";
        Rerank: ("off" | "on") | "auto";
        Card: {
            id: string;
            tool: string;
            input: unknown;
            state: components["schemas"]["CardState"];
            result: string;
            made: string | null;
            record: string | null;
            claims: components["schemas"]["AttachedClaim"][];
            error: components["schemas"]["Error"] | null;
        };
        CardState: ("done" | "failed" | "declined" | "undone") | "refused" | "awaiting_approval";
        ChatList: {
            chats: components["schemas"]["FiledChat"][];
            next: components["schemas"]["Cursor"] | null;
        };
        FiledChat: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            title: string;
            pins: components["schemas"]["Link"][];
            planned?: string[];
        };
        ChatEvents: {
            events: components["schemas"]["ChatEvent"][];
        };
        ChatEvent: {
            type: "turn";
            seq: number;
            turn: components["schemas"]["FiledTurn"];
        };
        ResearchBrief: {
            question: string;
            collections: string[];
            warnings: string[];
        };
        Membership: {
            id: string;
            name: string;
            role: components["schemas"]["Role"];
            revision: number;
        };
        Role: "viewer" | "editor" | "owner";
        ToolList: {
            tools: components["schemas"]["Tool"][];
            grants: components["schemas"]["RevisedGrants"];
            agents: string[];
            warnings: string[];
        };
        Tool: {
            name: string;
            summary: string;
            arguments: string;
            writes: boolean;
            is_allowed: boolean;
        };
        RevisedGrants: {
            revision: number;
            single_shot: boolean;
            rules: {
                [key: string]: {
                    [key: string]: boolean;
                };
            };
        };
        Outlets: {
            servers: string[];
            webhooks: string[];
        };
        OutsideTools: {
            tools: components["schemas"]["OutsideTool"][];
        };
        OutsideTool: {
            name: string;
            description: string;
            input_schema: {
                [key: string]: unknown;
            };
        };
        ToolResult: {
            text: string;
            is_error: boolean;
        };
        RevisedItems: {
            revision: number;
            items: components["schemas"]["Item"][];
        };
        Item: {
            id: string;
            target: components["schemas"]["Target"];
            title: string;
            home: components["schemas"]["Home"] | null;
            role: string;
            note: string;
        };
        Tree: {
            folders: components["schemas"]["Folder"][];
        };
        Folder: {
            workspace: components["schemas"]["Membership"];
            collections: string[];
            items: components["schemas"]["Item"][];
        };
        OpenedPage: {
            url: string;
            title: string;
            format: components["schemas"]["Format"];
            authors: string[];
            published: string | null;
            publisher: string | null;
            volume?: string | null;
            issue?: string | null;
            page_range?: string | null;
            doi: string | null;
            pmid: string | null;
            language: string | null;
            image: string | null;
            text: string;
            blocks: components["schemas"]["Block"][];
            header_rows: number[];
            links: components["schemas"]["PageLink"][];
            warnings: string[];
        };
        PageLink: {
            range: components["schemas"]["Range_of_uint"];
            url: string;
        };
        SavedPage: {
            url: string;
            title: string;
            collection: string;
            sha256: components["schemas"]["Digest"];
            read_at: string;
        };
        FiledNote: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            title: string;
            text: string;
            models: string[];
        };
        NoteList: {
            notes: components["schemas"]["FiledNote"][];
            next: components["schemas"]["Cursor"] | null;
        };
        FiledPlanPart: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            kind: components["schemas"]["PartKind"];
            title: string;
            text: string;
            due: string;
            is_done: boolean;
            points: components["schemas"]["Point"][];
            run: string;
        };
        PartKind: "milestone" | "checklist" | "output";
        Point: {
            text: string;
            is_done: boolean;
        };
        PlanParts: {
            parts: components["schemas"]["FiledPlanPart"][];
        };
        Learned: {
            runs: number;
            claims: number;
            entities: number;
            has_more: boolean;
            warnings: string[];
        };
        Knowledge: {
            entities: components["schemas"]["ListedEntity"][];
            claims: components["schemas"]["ListedClaim"][];
            entity_count: number;
            claim_count: number;
            has_unlearned_runs: boolean;
        };
        ListedEntity: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            name: string;
            kind: string;
            aliases: string[];
            note: string;
            mentions: number;
        };
        ListedClaim: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            text: string;
            verdict: components["schemas"]["Verdict"];
            reason: string;
            questions: components["schemas"]["Question"][];
            evidence: components["schemas"]["Testimony"][];
            note: string;
            entities: string[];
        };
        Question: {
            text: string;
            run: string | null;
            chat: string | null;
        };
        Testimony: {
            stance: components["schemas"]["Stance"];
            source: string;
            quote: string;
            start: number;
            end: number;
            page: number | null;
            title: string;
            url: string;
            sha256: components["schemas"]["Digest"];
            is_own: boolean;
            doi: string | null;
            pmid: string | null;
        };
        Stance: "supports" | "contradicts";
        FiledEntity: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            name: string;
            kind: string;
            aliases: string[];
            note: string;
        };
        FiledKnownClaim: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            text: string;
            verdict: components["schemas"]["Verdict"];
            reason: string;
            questions: components["schemas"]["Question"][];
            evidence: components["schemas"]["Testimony"][];
            note: string;
        };
        Graph: {
            nodes: components["schemas"]["Node"][];
            edges: components["schemas"]["Edge"][];
            canvas: components["schemas"]["RevisedCanvas"];
            notes: components["schemas"]["FiledCanvasNote"][];
            runs: components["schemas"]["KnownRun"][];
            left_out: number;
        };
        Node: {
            id: string;
            kind: components["schemas"]["NodeKind"];
            label: string;
            verdict: components["schemas"]["Verdict"] | null;
            url: string | null;
            run: string | null;
            chat: string | null;
        };
        NodeKind: "question" | "claim" | "entity" | "source" | "note" | "label";
        Edge: {
            from: string;
            to: string;
            kind: components["schemas"]["EdgeKind"];
            quote: components["schemas"]["AttachedQuote"] | null;
        };
        EdgeKind: "contradicts" | "answers" | "mentions" | "supports" | "annotates";
        RevisedCanvas: {
            revision: number;
            places: {
                [key: string]: components["schemas"]["Place"];
            };
            groups: components["schemas"]["Group"][];
            focus?: string[];
        };
        Place: {
            x: number;
            y: number;
        };
        Group: {
            name: string;
            nodes: string[];
        };
        FiledCanvasNote: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            text: string;
            is_label: boolean;
            about: string | null;
            model: string | null;
        };
        KnownRun: {
            id: string;
            question: string;
            created_at: string;
        };
        FiledComparison: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            question: string;
            a: components["schemas"]["Sibling"];
            b: components["schemas"]["Sibling"];
        };
        Sibling: {
            run: components["schemas"]["RunId"];
            model: string | null;
            method: string;
        };
        ComparisonList: {
            comparisons: components["schemas"]["FiledComparison"][];
            next: components["schemas"]["Cursor"] | null;
        };
        Compared: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            question: string;
            a: components["schemas"]["Sibling"];
            b: components["schemas"]["Sibling"];
            diff: components["schemas"]["Diff"] | null;
            deleted: components["schemas"]["RunId"][];
        };
        ReviewView: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            question: string;
            criteria: components["schemas"]["Criteria"];
            reviewers: number;
            imports: components["schemas"]["ReviewImport"][];
            parted: string[];
            has_stopped: boolean;
            outcomes: components["schemas"]["TrialOutcome"][];
            outcomes_made: number;
            report: components["schemas"]["RunId"] | null;
            workspace: string;
            flow: components["schemas"]["Flow"];
            stages: components["schemas"]["FlowStage"][];
            counts: {
                [key: string]: number;
            };
            progress: components["schemas"]["ReviewerProgress"][];
            kappa: number | null;
            stopping: components["schemas"]["Stopping"];
            reasons: string[];
            warnings: string[];
        };
        Criteria: {
            include: string[];
            exclude: string[];
        };
        ReviewImport: {
            searches: components["schemas"]["LoggedSearch"][];
            beyond_limit: number;
            records: components["schemas"]["Digest"];
            origin: components["schemas"]["Digest"];
            at: string;
        };
        TrialOutcome: {
            id: string;
            name: string;
            treated: string;
            control: string;
            measure: components["schemas"]["Measure"];
        };
        ReviewerProgress: {
            name: string;
            abstracts: number;
            full_texts: number;
        };
        ReviewList: {
            reviews: components["schemas"]["FiledProtocol"][];
            next: components["schemas"]["Cursor"] | null;
        };
        FiledProtocol: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            question: string;
            criteria: components["schemas"]["Criteria"];
            reviewers: number;
            imports: components["schemas"]["ReviewImport"][];
            parted: string[];
            has_stopped: boolean;
            outcomes: components["schemas"]["TrialOutcome"][];
            outcomes_made: number;
            report: components["schemas"]["RunId"] | null;
        };
        RecordList: {
            records: components["schemas"]["RecordView"][];
            total: number;
        };
        RecordView: {
            id: string;
            title: string;
            abstract: string;
            authors: string[];
            year: number | null;
            journal: string | null;
            volume: string | null;
            issue: string | null;
            pages: string | null;
            doi: string | null;
            pmid: string | null;
            url: string | null;
            fate: components["schemas"]["Fate"];
            reason: string;
            same_as: components["schemas"]["BibliographicRecord"] | null;
            conflict: components["schemas"]["ScreeningStage"] | null;
            votes: components["schemas"]["VoteView"][];
            proposal: components["schemas"]["Proposal"] | null;
            full_text: components["schemas"]["Digest"] | null;
        };
        BibliographicRecord: {
            id: string;
            title: string;
            abstract: string;
            authors: string[];
            year: number | null;
            journal: string | null;
            volume: string | null;
            issue: string | null;
            pages: string | null;
            doi: string | null;
            pmid: string | null;
            url: string | null;
        };
        ScreeningStage: "abstract" | "full_text";
        VoteView: {
            stage: components["schemas"]["ScreeningStage"];
            name: string;
            is_mine: boolean;
            choice: components["schemas"]["Choice"];
            reason: string;
            casting: components["schemas"]["Casting"];
        };
        Choice: ("include" | "exclude") | "not_retrieved";
        Casting: "vote" | "acceptance" | "settlement";
        Decided: {
            decided: number;
        };
        Proposed: {
            proposed: number;
            left: number;
            usage: components["schemas"]["Usage"];
            warnings: string[];
        };
        StudyList: {
            studies: components["schemas"]["StudyView"][];
        };
        StudyView: {
            record: string;
            label: string;
            numbers: {
                [key: string]: {
                    events_control?: components["schemas"]["TrialNumber"];
                    events_treated?: components["schemas"]["TrialNumber"];
                    mean_control?: components["schemas"]["TrialNumber"];
                    mean_treated?: components["schemas"]["TrialNumber"];
                    sd_control?: components["schemas"]["TrialNumber"];
                    sd_treated?: components["schemas"]["TrialNumber"];
                    total_control?: components["schemas"]["TrialNumber"];
                    total_treated?: components["schemas"]["TrialNumber"];
                };
            };
            bias: {
                deviations?: components["schemas"]["BiasAssessment"];
                measurement?: components["schemas"]["BiasAssessment"];
                missing_data?: components["schemas"]["BiasAssessment"];
                randomisation?: components["schemas"]["BiasAssessment"];
                selection?: components["schemas"]["BiasAssessment"];
            };
            title: string;
            text: components["schemas"]["Digest"] | null;
            has_full_text: boolean;
            revision: number | null;
            warnings: string[];
        };
        TrialNumber: {
            value: number;
            quotes: components["schemas"]["Citation"][];
            verdict: components["schemas"]["Verdict"];
            reason: string;
            confirmed_by: string | null;
            is_entered: boolean;
        };
        BiasAssessment: {
            quotes: components["schemas"]["Citation"][];
            proposed: components["schemas"]["Risk"] | null;
            judged: components["schemas"]["Risk"] | null;
            judged_by: string | null;
            reason: string;
        };
        Risk: "low" | "some_concerns" | "high";
        ReviewResults: {
            syntheses: components["schemas"]["Synthesis"][];
            traffic_lights: components["schemas"]["Figure"] | null;
        };
        Synthesis: {
            outcome: components["schemas"]["TrialOutcome"];
            pooled: components["schemas"]["Pooled"] | null;
            error: components["schemas"]["Error"] | null;
            remarks: string[];
            figures: components["schemas"]["Figure"][];
        };
        FiledSchedule: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            question: string;
            method: string | null;
            model: string | null;
            collections: string[];
            cron: string;
            time_zone: string;
            next_at: string | null;
            runs: components["schemas"]["RunId"][];
            error: components["schemas"]["Error"] | null;
            token: string | null;
        };
        ScheduleList: {
            schedules: components["schemas"]["FiledSchedule"][];
        };
        FiledWatch: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            subject: components["schemas"]["Subject"];
            title: string;
            query: string;
            looks_for: components["schemas"]["News"][];
            cron: string;
            time_zone: string;
            next_at: string | null;
            webhook: string | null;
            follow_up: components["schemas"]["FollowUpKind"];
            checked_at: string | null;
            warnings: string[];
            error: components["schemas"]["Error"] | null;
            token: string | null;
        };
        Subject: {
            kind: "topic";
            text: string;
        } | {
            kind: "entity";
            entity: string;
        } | {
            kind: "claim";
            claim: string;
        };
        News: "retractions" | "library" | "results" | "changes" | "knowledge";
        FollowUpKind: "none" | "research" | "task";
        WatchList: {
            watches: components["schemas"]["FiledWatch"][];
        };
        Checked: {
            hits: components["schemas"]["FiledWatchHit"][];
            summary: string;
            is_complete: boolean;
            warnings: string[];
            error: components["schemas"]["Error"] | null;
        };
        FiledWatchHit: {
            id: string;
            owner: string;
            created_at: string;
            updated_at: string;
            revision: number;
            watch: string;
            subject: string;
            news: components["schemas"]["News"];
            summary: string;
            url: string;
            title: string;
            before: components["schemas"]["AttachedQuote"][];
            after: components["schemas"]["AttachedQuote"][];
            known: components["schemas"]["NewlyKnown"][];
            is_reviewed: boolean;
            follow_up: components["schemas"]["FollowUp"] | null;
            delivery: components["schemas"]["Delivery"] | null;
            fingerprint: components["schemas"]["Digest"];
        };
        NewlyKnown: {
            id: string;
            text: string;
            verdict: components["schemas"]["Verdict"] | null;
        };
        FollowUp: {
            kind: components["schemas"]["FollowUpKind"];
            text: string;
            state: components["schemas"]["FollowUpState"];
            made: string | null;
        };
        FollowUpState: "awaiting_approval" | "approved" | "declined";
        Delivery: "sent" | "pending" | "unconfirmed";
        DeletedWatch: {
            deleted: string;
            kept_hits: number;
        };
        Inbox: {
            hits: components["schemas"]["FiledWatchHit"][];
            next: components["schemas"]["Cursor"] | null;
        };
        TrashList: {
            deletions: components["schemas"]["Deletion"][];
            next: components["schemas"]["Cursor"] | null;
        };
        Deletion: {
            id: string;
            kind: string;
            subject: string;
            title: string;
            deleted_by: string;
            deleted_at: string;
            erased_after: string;
        };
        Restored: {
            restored: components["schemas"]["Deletion"];
        };
        Uploaded: {
            file: components["schemas"]["FileRef"];
        };
        UploadList: {
            uploads: components["schemas"]["ListedUpload"][];
            used_bytes: number;
            quota_bytes: number;
        };
        ListedUpload: {
            file: components["schemas"]["FileRef"] | null;
            name: string;
            bytes: number;
            uploaded_at: string;
            used_by: components["schemas"]["Holder"][];
        };
        LoggedIn: {
            user: components["schemas"]["User"];
        };
        User: {
            id: string;
            name: string;
            is_admin: boolean;
            is_disabled: boolean;
            has_password: boolean;
        };
        LoggedOut: {
            ended: boolean;
        };
        LoginOptions: {
            provider: string | null;
        };
        BegunLogin: {
            url: string;
            attempt: string;
        };
        Me: {
            user: components["schemas"]["Account"];
            workspaces: components["schemas"]["Membership"][];
            is_local: boolean;
        };
        Account: {
            id: string;
            name: string;
            is_admin: boolean;
            is_disabled: boolean;
            has_password: boolean;
            email: string | null;
            is_bound: boolean;
            may_research: boolean;
            monthly_tokens: number | null;
            monthly_money: number | null;
            spent_tokens: number;
            spent_money: number;
            revision: number;
        };
        OwnKeyList: {
            keys: components["schemas"]["OwnKey"][];
        };
        OwnKey: {
            name: string;
            is_set: boolean;
            revision: number;
        };
        IssuedToken: {
            id: string;
            name: string;
            scope: components["schemas"]["Scope"];
            workspace: string | null;
            created_at: string;
            expires_at: string | null;
            secret: string;
        };
        Scope: "read" | "write" | "full";
        TokenList: {
            tokens: components["schemas"]["Token"][];
        };
        Token: {
            id: string;
            name: string;
            scope: components["schemas"]["Scope"];
            workspace: string | null;
            created_at: string;
            expires_at: string | null;
        };
        UserList: {
            users: components["schemas"]["Account"][];
        };
        RevisedOverrides: {
            revision: number;
            model: string | null;
            planner: string | null;
            writer: string | null;
            judge: string | null;
            reasoning_effort: string | null;
            expand: number | null;
            hyde: number | null;
            rerank: components["schemas"]["Rerank"] | null;
            research: boolean | null;
            synthesis: boolean | null;
        };
        MemberList: {
            members: components["schemas"]["Member"][];
            revision: number;
        };
        Member: {
            id: string;
            name: string;
            role: components["schemas"]["Role"];
        };
        ModelList: {
            models: components["schemas"]["EmbeddedModel"][];
        };
        EmbeddedModel: {
            role: string;
            name: string;
            sha256: string;
            bytes: number;
            path: string;
            present: boolean;
        };
        Configuration: {
            home: string;
            cache: string;
            file: string;
            settings: unknown;
            revision: number;
            origins: {
                [key: string]: components["schemas"]["Origin"];
            };
            services: components["schemas"]["Service"][];
            local_servers: components["schemas"]["Service"][];
            proxies: components["schemas"]["Service"][];
            warnings: string[];
        };
        Origin: {
            kind: "default";
        } | {
            kind: "file";
        } | {
            kind: "environment";
            variable: string;
        };
        Service: {
            name: string;
            url: string;
        };
        SettingList: {
            settings: components["schemas"]["Setting"][];
            revision: number;
        };
        Setting: {
            key: string;
            value: unknown;
            origin: components["schemas"]["Origin"];
        };
        SecretList: {
            secrets: components["schemas"]["SecretState"][];
        };
        SecretState: {
            name: string;
            found_in: string | null;
            revision: number;
        };
        AgentList: {
            agents: components["schemas"]["ListedAgent"][];
        };
        ListedAgent: {
            purpose: string;
            name: string | null;
            preset: string | null;
            default: boolean;
            provider: string | null;
            model: string | null;
            prompt: string | null;
            tools: string[] | null;
            reasoning_effort: string | null;
            context_tokens: number | null;
            prompt_price: number | null;
            completion_price: number | null;
        };
        ProviderList: {
            providers: components["schemas"]["FoundProvider"][];
        };
        FoundProvider: {
            name: string | null;
            title: string;
            base_url: string;
            has_moved: boolean;
            is_hosted: boolean;
            key_name: string | null;
            api_key_env: string | null;
            models: string[];
            error: components["schemas"]["Error"] | null;
        };
        Diagnosis: {
            checks: components["schemas"]["Check"][];
            models: components["schemas"]["ProbedModel"][];
        };
        Check: {
            slot: string;
            name: string;
            health: components["schemas"]["Health"];
            detail: string;
            hint: string | null;
        };
        Health: ("ok" | "failed") | "off" | "note";
        ProbedModel: {
            provider: string;
            model: string;
            context_tokens: number;
            context_basis: components["schemas"]["Basis"];
            concurrency: number;
            structured_output: components["schemas"]["StructuredOutput"] | null;
            parameters: number | null;
        };
        Basis: "configured" | "probed" | "assumed";
        StructuredOutput: "unable" | "enforced" | "prompted";
        Collected: {
            removed: number;
            removed_bytes: number;
            kept: number;
            kept_bytes: number;
            too_new: number;
            erased: number;
            in_trash: number;
            warnings: string[];
        };
        Availability: {
            available: boolean;
            reason: string | null;
            instructions: string[];
            slots: components["schemas"]["SlotStatus"][];
            has_server: boolean;
            warnings: string[];
        };
        SlotStatus: {
            name: string;
            available: boolean;
            detail: string;
            instructions: string | null;
            providers: string[];
            last_test: components["schemas"]["LastTest"] | null;
        };
        LastTest: {
            passed: boolean;
            at: string;
        };
        ChatModels: {
            providers: components["schemas"]["Offers"][];
        };
        Offers: {
            provider: string;
            models: string[];
            error: components["schemas"]["Error"] | null;
        };
        Liveliness: {
            status: string;
            version: string;
        };
    };
    responses: {
        Failure: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": {
                    error: components["schemas"]["Error"];
                };
            };
        };
    };
    parameters: {
        WorkspaceHeader: string;
        Workspace: string;
    };
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    "runs.list": {
        parameters: {
            query?: {
                status?: ("queued" | "running" | "awaiting_input" | "awaiting_approval" | "paused" | "cancelling" | "cancelled" | "retry_waiting" | "completed" | "failed" | "timed_out" | "retry_exhausted")[];
                tag?: string;
                method?: string;
                text?: string;
                archived?: boolean;
                with_archived?: boolean;
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "Idempotency-Key"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    question: string;
                    method?: string | null;
                    dials?: {
                        [key: string]: unknown;
                    };
                    documents?: string[];
                    collections?: string[];
                    each?: boolean;
                    records?: string[];
                    criteria?: string | null;
                    decisions?: string | null;
                    options?: {
                        language?: string | null;
                        search_language?: string | null;
                        allow_domains?: string[];
                        deny_domains?: string[];
                        providers?: string[];
                        whole_searches?: boolean;
                    };
                    plan?: {
                        title?: string | null;
                        situation?: string[];
                        needs?: string[];
                        include?: string[];
                        exclude?: string[];
                        players?: string[];
                        columns?: string[];
                        sub_questions?: {
                            heading: string;
                            question: string;
                            queries: string[];
                        }[];
                    } | null;
                    words?: number | null;
                    model?: string | null;
                    approve?: boolean;
                    topic?: string | null;
                    tags?: string[];
                    idempotency_key?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.get": {
        parameters: {
            query?: {
                wait_ms?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.delete": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    topic?: string | null;
                    tags?: string[] | null;
                    add_tags?: string[];
                    remove_tags?: string[];
                    archived?: boolean | null;
                    hidden_images?: string[] | null;
                    hide_images?: string[];
                    show_images?: string[];
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.stats": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stats"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.events": {
        parameters: {
            query?: {
                after?: number;
                wait_ms?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "Last-Event-ID"?: number;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventList"];
                    "text/event-stream": unknown;
                };
            };
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.note": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    text: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Event"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.answer": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    answers?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.approve": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    plan?: {
                        title?: string | null;
                        situation?: string[];
                        needs?: string[];
                        include?: string[];
                        exclude?: string[];
                        players?: string[];
                        columns?: string[];
                        sub_questions?: {
                            heading: string;
                            question: string;
                            queries: string[];
                        }[];
                    } | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.pause": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.resume": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.cancel": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.retry": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.amend": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    add?: string[];
                    exclude?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.continue": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    question: string;
                    model?: string | null;
                    approve?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.revise": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    instruction: string;
                    section?: string | null;
                    newest?: boolean;
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.rerun": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.overrule": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    include?: string[];
                    exclude?: string[];
                    accept?: boolean;
                    reason?: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.diff": {
        parameters: {
            query: {
                before: string;
                after: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diff"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.verify": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    look_up?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sources.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
                source: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SourceText"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sources.original": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
                source: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sources.picture": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
                source: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "exports.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ExportList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "exports.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    format: ("markdown" | "pdf" | "docx" | "json") | "html" | "pptx" | "ledger" | "checklist" | "bibtex" | "ris" | "csv" | "screening" | "bundle";
                    style?: string | null;
                    no_images?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoredExport"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "exports.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
                export: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "audits.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    path?: string | null;
                    text?: string | null;
                    documents?: string[];
                    dials?: {
                        [key: string]: unknown;
                    };
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.manuscript": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Manuscript"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "bundles.verify": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    path: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BundleProof"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "claims.check": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    pairs?: {
                        id?: unknown;
                        claim: string;
                        source: string;
                    }[];
                    path?: string | null;
                    verification?: ("anchor" | "entail" | "full") | null;
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PairVerdict"][];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "snapshots.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                sha256: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "files.extract": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    path: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Extracted"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "records.screen": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    path: string;
                    question: string;
                    criteria?: string | null;
                    decisions?: string | null;
                    decided?: {
                        [key: string]: boolean;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Screening2"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "studies.pool": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    path: string;
                    measure: ("rr" | "or" | "rd" | "md") | "smd";
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pooled"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "search.all": {
        parameters: {
            query: {
                query: string;
                limit?: number;
                group?: boolean;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Matches"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.locate": {
        parameters: {
            query?: {
                id?: string;
                collection?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Whereabouts"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "methods.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MethodList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "methods.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MethodDetail"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "methods.suggest": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    question: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Suggestion"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspace.changes": {
        parameters: {
            query?: {
                after?: number;
                wait_ms?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "Last-Event-ID"?: number;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangeEvents"];
                    "text/event-stream": unknown;
                };
            };
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "log.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditLog"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "log.installation": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditLog"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "log.undo": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                record: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    force?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Undone"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.add": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    sources: string[];
                    options?: {
                        skip_embedding?: boolean;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.upload": {
        parameters: {
            query: {
                name: string;
                skip_embedding?: boolean;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.sync": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    options?: {
                        skip_embedding?: boolean;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.reindex": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    document?: string | null;
                    options?: {
                        skip_embedding?: boolean;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.move": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    document: string;
                    to: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Moved"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.remove": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    sources: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Removed"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.get": {
        parameters: {
            query?: {
                after?: number;
                limit?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CollectionDetail"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.delete": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Removed"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CollectionList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.document": {
        parameters: {
            query: {
                document: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                collection: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DocumentDetail"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.search": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    query: string;
                    collections?: string[];
                    limit?: number | null;
                    effort?: {
                        mode?: ("quick" | "standard" | "thorough") | null;
                        expand?: number | null;
                        hyde?: number | null;
                        rerank?: (("off" | "on") | "auto") | null;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Searched"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.extensions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ExtensionList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "memory.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "memory.forget": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    id?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Forgotten"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tasks.list": {
        parameters: {
            query?: {
                status?: "open" | "closed";
                priority?: "low" | "medium" | "high" | "urgent";
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TaskList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tasks.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    title?: string | null;
                    description?: string;
                    priority?: "low" | "medium" | "high" | "urgent";
                    evidence?: {
                        run: string;
                        finding?: string | null;
                        claims?: string[];
                        with_report?: boolean;
                    } | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tasks.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                task: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tasks.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                task: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tasks.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                task: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    title?: string | null;
                    description?: string | null;
                    priority?: "low" | "medium" | "high" | "urgent" | null;
                    status?: "open" | "closed" | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tasks.attach": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                task: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    evidence: {
                        run: string;
                        finding?: string | null;
                        claims?: string[];
                        with_report?: boolean;
                    };
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "ticks.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TickList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "ticks.change": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    tick?: string[];
                    untick?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TickList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "runs.reword": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    claim: string;
                    text: string;
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "versions.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VersionList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comments.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CommentList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comments.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    claim: string;
                    text: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClaimComment"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comments.delete": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
                comment: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "shares.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ShareList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "shares.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    agreed_to?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedShare"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "shares.revoke": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                id: string;
                share: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ShareList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "shares.open": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                secret: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    title?: string | null;
                    pins?: ({
                        kind: "library";
                    } | {
                        kind: "collection";
                        collection: string;
                    } | {
                        kind: "document";
                        collection: string;
                        document: string;
                    } | {
                        kind: "run";
                        run: string;
                    })[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    title?: string | null;
                    pin?: ({
                        kind: "library";
                    } | {
                        kind: "collection";
                        collection: string;
                    } | {
                        kind: "document";
                        collection: string;
                        document: string;
                    } | {
                        kind: "run";
                        run: string;
                    })[];
                    unpin?: ({
                        kind: "library";
                    } | {
                        kind: "collection";
                        collection: string;
                    } | {
                        kind: "document";
                        collection: string;
                        document: string;
                    } | {
                        kind: "run";
                        run: string;
                    })[];
                    planned?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.events": {
        parameters: {
            query?: {
                after?: number;
                wait_ms?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "Last-Event-ID"?: number;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatEvents"];
                    "text/event-stream": unknown;
                };
            };
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.send": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    text: string;
                    agent?: string | null;
                    reasoning_effort?: string | null;
                    retrieval?: {
                        mode?: ("quick" | "standard" | "thorough") | null;
                        expand?: number | null;
                        hyde?: number | null;
                        rerank?: (("off" | "on") | "auto") | null;
                    };
                    open?: ({
                        kind: "library";
                    } | {
                        kind: "collection";
                        collection: string;
                    } | {
                        kind: "document";
                        collection: string;
                        document: string;
                    } | {
                        kind: "run";
                        run: string;
                    })[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledTurn"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.stop": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.decide": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
                turn: string;
                card: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    decision: "approve" | "decline" | "undo";
                    force?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledTurn"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.brief": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    text?: string | null;
                    agent?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResearchBrief"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "chats.promote": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                chat: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    with_library?: boolean;
                    open?: ({
                        kind: "library";
                    } | {
                        kind: "collection";
                        collection: string;
                    } | {
                        kind: "document";
                        collection: string;
                        document: string;
                    } | {
                        kind: "run";
                        run: string;
                    })[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Membership"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tools.list": {
        parameters: {
            query?: {
                model?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tools.set": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    single_shot?: boolean | null;
                    rules?: {
                        model: string;
                        tool: string;
                        allowed?: boolean | null;
                    }[];
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedGrants"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "outside.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Outlets"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "outside.tools": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                server: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OutsideTools"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "outside.call": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                server: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    tool: string;
                    arguments?: {
                        [key: string]: unknown;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolResult"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "items.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedItems"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "items.edit": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    remove?: string[];
                    add?: {
                        target: {
                            kind: "library";
                        } | {
                            kind: "collection";
                            collection: string;
                        } | {
                            kind: "document";
                            collection: string;
                            document: string;
                        } | {
                            kind: "run";
                            run: string;
                        };
                        from?: string | null;
                        role?: string | null;
                        note?: string | null;
                        position?: number | null;
                    }[];
                    change?: {
                        item: string;
                        role?: string | null;
                        note?: string | null;
                        position?: number | null;
                    }[];
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedItems"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "library.tree": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tree"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reader.open": {
        parameters: {
            query: {
                url: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OpenedPage"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reader.save": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    url: string;
                    collection?: string | null;
                    note?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedPage"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NoteList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    title: string;
                    text?: string;
                    models?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledNote"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                note: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledNote"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                note: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                note: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    title?: string | null;
                    text?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledNote"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.merge": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    notes: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledNote"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "notes.publish": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                note: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    collection?: string | null;
                    to?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "plan.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PlanParts"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "plan.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    part: {
                        kind: "milestone" | "checklist" | "output";
                        title: string;
                        text?: string;
                        due?: string;
                        is_done?: boolean;
                        points?: {
                            text: string;
                            is_done?: boolean;
                        }[];
                        run?: string;
                    };
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledPlanPart"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "plan.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                part: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "plan.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                part: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    title?: string | null;
                    text?: string | null;
                    due?: string | null;
                    is_done?: boolean | null;
                    points?: {
                        text: string;
                        is_done?: boolean;
                    }[] | null;
                    point_texts?: string[] | null;
                    marks?: {
                        point?: number | null;
                        text?: string | null;
                        is_done?: boolean | null;
                    }[];
                    run?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledPlanPart"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "knowledge.learn": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    run?: string | null;
                    chat?: string | null;
                    by_rule?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Learned"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "knowledge.list": {
        parameters: {
            query?: {
                text?: string;
                entity?: string;
                limit?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Knowledge"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "entities.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    kind?: string;
                    aliases?: string[];
                    note?: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledEntity"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "entities.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                entity: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledEntity"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "entities.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                entity: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "entities.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                entity: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string | null;
                    kind?: string | null;
                    aliases?: string[] | null;
                    add_aliases?: string[];
                    remove_aliases?: string[];
                    note?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledEntity"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "entities.merge": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    entities: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledEntity"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "claims.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    text: string;
                    sources?: ({
                        kind: "library";
                    } | {
                        kind: "collection";
                        collection: string;
                    } | {
                        kind: "document";
                        collection: string;
                        document: string;
                    } | {
                        kind: "run";
                        run: string;
                    })[];
                    note?: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledKnownClaim"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "claims.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                claim: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledKnownClaim"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "claims.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                claim: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "claims.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                claim: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    text?: string | null;
                    note?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledKnownClaim"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "graph.get": {
        parameters: {
            query?: {
                entity?: string;
                run?: string;
                text?: string;
                limit?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Graph"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "canvas.arrange": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    places?: {
                        [key: string]: {
                            x: number;
                            y: number;
                        } | null;
                    };
                    groups?: {
                        name: string;
                        nodes: string[];
                    }[] | null;
                    set_groups?: {
                        name: string;
                        nodes: string[];
                    }[];
                    focus?: string[] | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedCanvas"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "canvas.add_note": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    text: string;
                    is_label?: boolean;
                    about?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledCanvasNote"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "canvas.delete_note": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                note: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "canvas.update_note": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                note: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    text: string;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledCanvasNote"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comparisons.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ComparisonList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comparisons.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    question: string;
                    a: {
                        model?: string | null;
                        method?: string | null;
                    };
                    b: {
                        model?: string | null;
                        method?: string | null;
                    };
                    collections?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledComparison"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comparisons.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                comparison: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Compared"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "comparisons.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                comparison: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    question: string;
                    criteria?: string | null;
                    reviewers?: number | null;
                    records?: string[];
                    run?: string | null;
                    decisions?: string | null;
                    decided?: [
                        string,
                        boolean
                    ][];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewView"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.get": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewView"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    question?: string | null;
                    criteria?: string | null;
                    reviewers?: number | null;
                    part?: string[];
                    rejoin?: string[];
                    has_stopped?: boolean | null;
                    add_outcome?: {
                        name: string;
                        treated: string;
                        control: string;
                        measure: ("rr" | "or" | "rd" | "md") | "smd";
                    } | null;
                    remove_outcome?: string | null;
                    set_measure?: [
                        string,
                        ("rr" | "or" | "rd" | "md") | "smd"
                    ] | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewView"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.import": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    records?: string[];
                    run?: string | null;
                    decisions?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewView"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.records": {
        parameters: {
            query?: {
                list?: ("conflicts" | "included" | "excluded" | "all") | "abstracts" | "full_texts" | "proposals" | "duplicates";
                query?: string;
                offset?: number;
                limit?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RecordList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.decide": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    stage: "abstract" | "full_text";
                    decisions: {
                        record: string;
                        choice?: (("include" | "exclude") | "not_retrieved") | null;
                        reason?: string;
                    }[];
                    settles?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decided"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.propose": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Proposed"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.accept": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    records?: string[] | null;
                    included?: boolean | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decided"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.attach": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    record?: string | null;
                    files?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StudyList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.studies": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StudyList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.extract": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    record: string;
                    outcome: string;
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StudyView"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.set_number": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    record: string;
                    outcome: string;
                    field: "events_treated" | "mean_treated" | "sd_treated" | "total_treated" | "events_control" | "mean_control" | "sd_control" | "total_control";
                    value?: number | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StudyView"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.appraise": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    record: string;
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StudyView"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.judge_bias": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    record: string;
                    domain: "randomisation" | "deviations" | "missing_data" | "measurement" | "selection";
                    risk?: "low" | "some_concerns" | "high" | null;
                    reason?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StudyView"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.results": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewResults"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.report": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    model?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "reviews.export": {
        parameters: {
            query: {
                format: "screening" | "decisions" | "numbers" | "bias";
                outcome?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                review: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "schedules.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "schedules.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    question: string;
                    cron?: string | null;
                    time_zone?: string | null;
                    method?: string | null;
                    model?: string | null;
                    collections?: string[];
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledSchedule"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "schedules.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                schedule: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "schedules.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                schedule: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    question?: string | null;
                    method?: string | null;
                    cron?: string | null;
                    time_zone?: string | null;
                    is_paused?: boolean | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledSchedule"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "schedules.run": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                schedule: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "watches.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WatchList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "watches.create": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    subject: {
                        kind: "topic";
                        text: string;
                    } | {
                        kind: "entity";
                        entity: string;
                    } | {
                        kind: "claim";
                        claim: string;
                    };
                    query?: string | null;
                    looks_for?: ("retractions" | "library" | "results" | "changes" | "knowledge")[] | null;
                    cron?: string | null;
                    time_zone?: string | null;
                    webhook?: string | null;
                    follow_up?: "none" | "research" | "task";
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledWatch"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "watches.delete": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                watch: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeletedWatch"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "watches.update": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                watch: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    query?: string | null;
                    looks_for?: ("retractions" | "library" | "results" | "changes" | "knowledge")[] | null;
                    cron?: string | null;
                    time_zone?: string | null;
                    is_paused?: boolean | null;
                    webhook?: string | null;
                    follow_up?: "none" | "research" | "task" | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledWatch"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "watches.check": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                watch: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Checked"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "inbox.list": {
        parameters: {
            query?: {
                reviewed?: boolean;
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Inbox"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "inbox.review": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                hit: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    decision: "approve" | "dismiss" | "reopen";
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FiledWatchHit"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "trash.list": {
        parameters: {
            query?: {
                limit?: number;
                cursor?: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TrashList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "trash.restore": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                deletion: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Restored"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "uploads.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UploadList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "uploads.create": {
        parameters: {
            query: {
                name: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Uploaded"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "uploads.delete": {
        parameters: {
            query: {
                file: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sessions.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    password: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LoggedIn"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sessions.delete": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LoggedOut"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sessions.options": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LoginOptions"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sessions.begin_oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BegunLogin"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "sessions.finish_oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    attempt: string;
                    code: string;
                    state: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LoggedIn"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "me.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "me.update": {
        parameters: {
            query?: never;
            header?: {
                "If-Match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string | null;
                    password?: string | null;
                    current_password?: string | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "keys.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnKeyList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "keys.set": {
        parameters: {
            query?: never;
            header?: {
                "If-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    value: string;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnKey"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "keys.delete": {
        parameters: {
            query?: {
                revision?: number;
            };
            header?: {
                "If-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnKey"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tokens.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tokens.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    scope: "read" | "write" | "full";
                    workspace?: string | null;
                    days?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "tokens.revoke": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                token: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "users.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "users.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    password?: string | null;
                    email?: string | null;
                    is_admin?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "users.update": {
        parameters: {
            query?: never;
            header?: {
                "If-Match"?: string;
            };
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    name?: string | null;
                    password?: string | null;
                    email?: string | null;
                    is_admin?: boolean | null;
                    is_disabled?: boolean | null;
                    may_research?: boolean | null;
                    monthly_tokens?: number | null;
                    monthly_money?: number | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Account"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Membership"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.delete": {
        parameters: {
            query: {
                name: string;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Deleted"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.rename": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    name: string;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Membership"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.leave": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                place: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Membership"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.overrides": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedOverrides"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.override": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    overrides: {
                        revision?: number | null;
                        model?: string | null;
                        planner?: string | null;
                        writer?: string | null;
                        judge?: string | null;
                        reasoning_effort?: string | null;
                        expand?: number | null;
                        hyde?: number | null;
                        rerank?: (("off" | "on") | "auto") | null;
                        research?: boolean | null;
                        synthesis?: boolean | null;
                    };
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedOverrides"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "workspaces.update_overrides": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    changes: {
                        [key: string]: unknown;
                    };
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RevisedOverrides"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "members.list": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "members.add": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    user: string;
                    role: "viewer" | "editor" | "owner";
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberList"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "members.set": {
        parameters: {
            query?: {
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    role: "viewer" | "editor" | "owner";
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberList"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "members.remove": {
        parameters: {
            query?: {
                revision?: number;
                workspace?: components["parameters"]["Workspace"];
            };
            header?: {
                "If-Match"?: string;
                "x-workspace"?: components["parameters"]["WorkspaceHeader"];
            };
            path: {
                user: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberList"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "models.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "models.pull": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    english?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "config.show": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Configuration"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "config.add": {
        parameters: {
            query?: never;
            header?: {
                "If-Match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    table: string;
                    edits: {
                        key: string;
                        value?: string | null;
                    }[];
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "config.set": {
        parameters: {
            query?: never;
            header?: {
                "If-Match"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    edits: {
                        key: string;
                        value?: string | null;
                    }[];
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "config.get": {
        parameters: {
            query?: never;
            header?: never;
            path: {
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SettingList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "secrets.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SecretList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "secrets.set": {
        parameters: {
            query?: never;
            header?: {
                "If-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": {
                    value: string;
                    store?: "file" | "keyring" | null;
                    revision?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SecretState"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "secrets.delete": {
        parameters: {
            query?: {
                store?: "file" | "keyring";
                revision?: number;
            };
            header?: {
                "If-Match"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SecretState"];
                };
            };
            409: components["responses"]["Failure"];
            412: components["responses"]["Failure"];
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "agents.list": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "providers.find": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    provider?: string | null;
                    base_url?: string | null;
                    key?: string | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderList"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "doctor.run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    slot?: (("model" | "storage" | "memory" | "secrets") | "search") | null;
                    deep?: boolean;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnosis"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "storage.collect": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": {
                    dry_run?: boolean;
                    cache?: boolean;
                    force?: boolean;
                    older_than_minutes?: number | null;
                };
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Collected"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "config.status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Availability"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "models.chat": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatModels"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "health.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Liveliness"];
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
    "metrics.get": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            "4XX": components["responses"]["Failure"];
            "5XX": components["responses"]["Failure"];
        };
    };
}
