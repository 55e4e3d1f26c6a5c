//! A route for each action.

use std::sync::{Arc, LazyLock};

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, any, get, on};
use axum::{Json, Router, middleware};
use researchx_app::actions::shares::OpenShare;
use researchx_app::{Access, Action, Actor, App, Descriptor, Method, REVISION, Reply, Shape, Via, registry};
use researchx_core::{Error, ErrorCode, Result};
use serde_json::Value;

use crate::reply::{Failure, download};
use crate::server::Site;
use crate::{events, gate, input, mcp, openapi, shared, studio};

pub(crate) fn router(site: Arc<Site>) -> Router {
    let actions = registry().iter().fold(Router::new(), |router, action| {
        let method = match action.route.method {
            Method::Get => MethodFilter::GET,
            Method::Post => MethodFilter::POST,
            Method::Put => MethodFilter::PUT,
            Method::Patch => MethodFilter::PATCH,
            Method::Delete => MethodFilter::DELETE,
        };
        let schema = Arc::new(LazyLock::new(|| (action.input_schema)().to_value()));
        let handler = async move |State(site), request| perform(site, action, &schema, request).await;
        router.route(&format!("/api{}", action.route.path), on(method, handler))
    });
    // Schemas are made on first use, since together they are a tenth of an idle server's memory.
    let document = Arc::new(LazyLock::new(openapi));
    actions
        .route("/api/openapi.json", get(async move || Json(&**document).into_response()))
        .route(OpenShare::ROUTE.path, get(shared::serve))
        .route("/mcp", any(mcp::serve_http))
        .method_not_allowed_fallback(async || Failure {
            status: StatusCode::METHOD_NOT_ALLOWED,
            error: Error::invalid("this path does not take that method", "GET /api/openapi.json lists the routes."),
        })
        .fallback(page)
        .layer(middleware::from_fn_with_state(Arc::clone(&site), gate::guard))
        .with_state(site)
}

async fn page(request: Request) -> Response {
    let path = request.uri().path();
    if studio::owns(path) && request.method().is_safe() {
        return studio::serve(path, request.headers());
    }
    Failure::from(Error::not_found("there is no such route", "GET /api/openapi.json lists them.")).into_response()
}

async fn perform(
    site: Arc<Site>,
    action: &'static Descriptor,
    schema: &Value,
    request: Request,
) -> Result<Response, Failure> {
    let (mut request, body) = request.into_parts();
    let actor = site.actor(&request, Via::Http).await?;
    // A stranger is turned away before their body is read.
    let input = if actor.is_stranger() && action.access != Access::Anyone {
        Value::Null
    } else {
        input::read(action.route, schema, &mut request, body, actor.is_stranger()).await?
    };
    if action.route.shape == Shape::Events && events::is_wanted(&request) {
        return events::stream(site, action, request, input).await;
    }
    let mut output = match call(&site.app, actor, action, input).await {
        Ok(reply) => reply.value,
        Err(error) if error.code == ErrorCode::Conflict && input::if_match(&request).is_some() => {
            return Err(Failure { status: StatusCode::PRECONDITION_FAILED, error });
        }
        Err(error) => return Err(error.into()),
    };
    Ok(match action.route.shape {
        Shape::Json | Shape::Upload | Shape::Events => {
            let tag = output[REVISION].as_u64().map(|revision| [(header::ETAG, format!("\"{revision}\""))]);
            (tag, Json(output)).into_response()
        }
        Shape::Text => output.as_str().unwrap_or_default().to_owned().into_response(),
        Shape::Download => download(serde_json::from_value(output).map_err(Error::internal)?),
        Shape::LogIn | Shape::LogOut => {
            let secret = output.as_object_mut().and_then(|fields| fields.remove("secret"));
            let cookie = site.cookie(&request.headers, secret.as_ref().and_then(Value::as_str));
            ([(header::SET_COOKIE, cookie)], Json(output)).into_response()
        }
    })
}

/// A request is dropped when its client goes away. Only a read may be dropped with it.
pub(crate) async fn call(app: &Arc<App>, actor: Actor, action: &'static Descriptor, input: Value) -> Result<Reply> {
    let app = Arc::clone(app);
    let work = async move { app.call_json(&actor, action.name, input).await };
    if action.route.method == Method::Get { work.await } else { tokio::spawn(work).await.map_err(Error::internal)? }
}
